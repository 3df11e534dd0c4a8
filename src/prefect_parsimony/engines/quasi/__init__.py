"""Quasi-Poisson and quasi-binomial models."""
