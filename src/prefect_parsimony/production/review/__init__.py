"""Whether a run's choice replaces the model in force."""
