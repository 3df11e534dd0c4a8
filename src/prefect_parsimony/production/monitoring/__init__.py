"""Watching the models between selections: drift without labels, and late outcomes against what was promised."""
