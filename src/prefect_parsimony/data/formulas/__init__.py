"""R-style formulas: from text, through an allow-list, to a design matrix."""
