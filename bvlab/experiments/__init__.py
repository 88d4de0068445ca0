"""Frozen settings that run to a result: what the pages compute and cache."""
