"""Likelihoods and cross-validation losses for batches of candidates."""
