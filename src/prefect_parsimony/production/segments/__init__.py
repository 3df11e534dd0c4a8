"""A selection for each value of a column."""
