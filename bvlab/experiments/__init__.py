"""Frozen settings that run to a result: the cache keys. Results run simple to flexible."""
