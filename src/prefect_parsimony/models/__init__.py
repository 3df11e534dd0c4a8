"""Families, fitting, and the judgement of a fit."""
