"""Scoring a batch with the model in force: read in chunks, checked, and written whole or not at all."""
