"""The parsimony command."""
