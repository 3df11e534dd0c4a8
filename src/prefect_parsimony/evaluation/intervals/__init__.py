"""Prediction intervals, learned from errors on rows outside the fit."""
