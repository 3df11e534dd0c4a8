"""Fitted models and their life after the choice: storing, predicting, reviewing and the history."""
