"""Argument checks, array types, seeds and parallel work."""
