"""What the models with a mass at zero share. Each has a log mean and further parameters, all found together."""
