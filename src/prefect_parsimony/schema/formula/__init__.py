"""The syntax of formulas, from text through an allow-list to expression trees. It needs no data."""
