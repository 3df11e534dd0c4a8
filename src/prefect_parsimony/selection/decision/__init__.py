"""The rules that turn scores into a choice."""
