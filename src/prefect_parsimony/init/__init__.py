"""A first spec for a table."""
