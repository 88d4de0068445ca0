"""Reading a user's file, and choosing its columns."""

from bvlab.tables.reading import read_table

__all__ = ["read_table"]
