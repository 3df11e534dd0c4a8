"""How far a choice can be trusted."""
