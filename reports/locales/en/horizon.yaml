lost:
  future: Times after the last value of “{column}”, kept for the forecast
