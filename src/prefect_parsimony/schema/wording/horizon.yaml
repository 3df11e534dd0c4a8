series-gaps: >-
  {count:,} steps inside the series ({share:.1%}) have no usable row. They are treated as unknown, and not as zero. If the
  response was zero then, add those rows.
series-gaps.carried: >-
  Some predictions need the response at a time that has no row, or lacks a predictor, so the value before it stood in
  (rows: {count:,}). Give a complete row for every time after the last response.
series-gaps.unused: >-
  The latest responses were not used, since their rows lack a predictor (steps: {count:,}). The forecasts start from before
  them. Complete those rows, or set `data.incomplete: fill`, and run the spec again.
no-forecast.ended: "Some series ended long before the others, and have no forecast (series: {count:,})."
short-series: >-
  The series allows only {origins} test blocks, so the choice, the errors and the intervals are rough. A shorter `horizon`
  allows more.
short-series.horizon: >-
  The series is too short to test forecasts {horizon:,} steps ahead. They were tested up to {tested:,} steps, and the
  errors beyond that are likely to be larger.
known-in-advance: >-
  The tested forecasts were given the actual future values of {columns}. If those must themselves be forecast, the real
  error will be larger: use them with a lag of {horizon:,} instead.
no-better-than-last-value.folds: >-
  The forecasts miss by {miss:,.5g} on average, and simply repeating the last value misses by {last:,.5g}.
no-better-than-last-value.season: >-
  The forecasts miss by {miss:,.5g} on average, and simply repeating the last season misses by {last:,.5g}.
beyond-horizon: >-
  Some rows lie {steps:,} steps after the last response, and the model's horizon is {horizon:,}.
no-forecast: "{count:,} times have no forecast, since an earlier value that the model needs is missing."
narrow-intervals.forecast: >-
  In the tested blocks the {level:.0%} intervals held only {coverage:.0%} of the values, so the series surprises more often
  than they allow.
