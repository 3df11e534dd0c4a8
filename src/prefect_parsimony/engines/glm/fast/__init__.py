"""Paths that score and cross-validate many GLMs at once, and give what plain refits would."""
