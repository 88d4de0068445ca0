"""One real table: preprocessing, splits, `validate` and `estimate`."""
