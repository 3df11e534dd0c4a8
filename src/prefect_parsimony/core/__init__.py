"""The values that every part shares. Importing the package itself loads nothing numerical."""
