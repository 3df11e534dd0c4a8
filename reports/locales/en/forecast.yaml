# Forecasts.

front:
  forecast: The forecast
  own_past: 'It forecasts from the series’ own past: its recent level and any trend or season.'
  also_uses: 'It also uses:'
expect:
  horizon: The error is over forecasts of up to {count:step|steps} ahead.
limits:
  horizon: >-
    Every score is for forecasts of up to {count:step|steps} ahead. Forecasts further ahead were not tested, and will be
    worse.
forecast:
  title: The forecasts, and how they were tested
  tested: >-
    From each of {count:origin|origins} in the past, the chosen model forecast up to {steps:step|steps} ahead without
    seeing any of them. There it missed by {miss} on average.
  season: A season is {count:step|steps}.
  not_nested: >-
    <b>Plan on an average miss of {miss}, as on page one.</b> That test repeated the choice of model at each origin.
    This section’s test helped to choose the model, so it may flatter it.
  coverage: <b>The {level} intervals held for {share} of the tested values,</b> each origin’s being calibrated on the
    others.
  known: 'These predictors were taken as known in advance:'
  none_known: No predictor was taken as known in advance.
  next: The next forecasts
  time: Time
  value: Forecast
  summed: This is the sum of {count} series, so it has no interval. Errors are for one series.
  needs_future: There is no forecast here, since it needs future values of predictors. <code>parsimony forecast</code>
    takes them.
  last:
    title: The last run’s forecasts against what happened
    missed: "The last run’s forecasts for {count:period|periods} can now be checked: they missed by {miss} on average."
    coverage: Its {level} intervals held for {share} of the values.
axis:
  step: Steps ahead
  origin: First time forecast
  miss: Average miss
  lag: Lag
  autocorrelation: Autocorrelation of the residuals
  excess: Error above the best, %
key:
  actual: actual
  forecast: forecast
  interval: '{level} interval'
  model: the model
  last_value: last value
  last_season: last season
  chance: within chance
plot:
  series: The series, with its forecast and interval.
  by_step: <b>The error by step ahead; lower is better.</b> A useful model stays below the baselines.
  by_origin: <b>The error from each origin; lower is better.</b> A rise at the end means that the series has become
    harder to forecast.
  autocorrelation: <b>How much each one-step miss resembles earlier ones.</b> Bars inside the band are good; a long one
    is a pattern that the model leaves unused.
  last_forecast: <b>What was forecast, and what happened.</b> Points near the line and inside the interval are good.
