"""Repeated training sets from a known truth."""
