"""Counts with a part for extra zeros."""
