"""A candidate refitted on all usable rows, with what it learns about its errors."""
