"""The kinds of model. Importing the package itself loads nothing numerical, since the spec reads the registry."""
