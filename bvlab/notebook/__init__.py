"""The figures, for a notebook."""
