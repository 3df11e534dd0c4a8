"""Folds, half-samples and the holdout."""
