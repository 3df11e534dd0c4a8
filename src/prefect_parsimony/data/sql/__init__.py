"""Formulas and designs as SQL: values that calculate as NumPy does, and the statement that holds them."""
