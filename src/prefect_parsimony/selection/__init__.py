"""From a spec and a table to a choice and its record."""
