"""Amounts with exact zeros."""
