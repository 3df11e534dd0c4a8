not-converged.series: >-
  {names} failed: no parameters give this series a finite likelihood. Try lower orders, additive errors, or `auto`.
not-converged.long-season: >-
  {names} failed: a season of {season:,} steps is too long for it. Use `arima: auto`, or give an ARIMA model without
  seasonal orders a formula with `fourier`.
response-support.multiplicative: >-
  {names} failed: multiplicative errors need a response above zero, and {count:,} values are not. Use additive errors, or
  `ets: auto`.
holdout.series: >-
  A model of a series cannot be fitted to the held-out rows apart from their past, so its parameters have no intervals.
