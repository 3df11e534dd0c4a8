"""The mean prediction of other entries."""
