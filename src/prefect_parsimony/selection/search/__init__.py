"""From a spec's entries to the candidates that compete."""
