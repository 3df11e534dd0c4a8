"""Residual checks that any kind of model can use."""
