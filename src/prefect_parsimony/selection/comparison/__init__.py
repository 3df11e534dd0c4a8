"""Ranking statsmodels fits that users already have."""

from prefect_parsimony.selection.comparison.ranking import compare

__all__ = ["compare"]
