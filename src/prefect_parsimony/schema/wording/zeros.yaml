response-support.non-negative: >-
  {names} failed: the {family} family needs a response of zero or more (rows below zero: {count:,}; the first is data
  row {row:,}). Correct those rows, or use another family.
response-support.share: >-
  {names} failed: the {family} family needs a share from 0 to 1, or successes up to `trials` (rows with another value:
  {count:,}; the first is data row {row:,}). Divide percentages by 100.
too-few-rows.dispersion: >-
  {names} failed: the dispersion comes from the largest candidate, or from all the terms of a search, and on {rows:,}
  rows no such fit leaves residuals to estimate it from. Use fewer terms or more rows.
not-converged.power: >-
  {names} failed: the Tweedie power runs to 1, as it does when the response comes in whole steps, and the likelihood
  then has no maximum. For counts use `family: negative_binomial` or `family: quasi_poisson`.
common-support.bases: >-
  The likelihood of {names} is of another kind than that of {others}, so their criteria cannot be ranked together.
  Compare each kind apart, or enter them in one spec, where cross-validation decides between the kinds.
singular-fit.alpha: The alpha of {name} is zero, so it is the zero-inflated Poisson model with one parameter to spare.
singular-fit.zero-vanishes: >-
  The zero part of {name} vanishes: its counts explain all the zeros. That part's coefficients mean nothing. Leave out
  `zero`.
singular-fit.zero-absent: >-
  In {count:,} rows {name} finds no extra zeros at all, so some coefficients of its zero part have no finite estimate.
  Its predictions are sound.
singular-fit.zero-certain: >-
  The zero part of {name} takes {count:,} rows for certain zeros, so its coefficients have no finite estimate, and rows
  like those are predicted near zero. With few such rows this may be chance. Merge rare labels, or shorten `zero`.
singular-fit.power-low: >-
  The Tweedie power of {name} is {power:.2f}, the least allowed: the variance grows no faster than the mean. Try
  `family: quasi_poisson` or `family: gaussian`.
singular-fit.power-high: >-
  The Tweedie power of {name} is {power:.2f}, the most allowed: the variance grows at least as the square of the mean.
  For a response without zeros, try `family: gamma` or `family: lognormal`.
