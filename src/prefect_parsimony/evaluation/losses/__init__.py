"""How predictions are scored, and the baseline that any model should beat."""
