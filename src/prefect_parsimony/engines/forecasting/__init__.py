"""Models of one series: ARIMA, exponential smoothing and the theta method."""
