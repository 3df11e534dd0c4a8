"""Fitted models that can leave the process, and their predictions for new rows."""
