"""Lasso, ridge and elastic-net models."""
