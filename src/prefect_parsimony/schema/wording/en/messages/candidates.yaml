# A candidate that cannot compete, cannot be fitted, or is fitted with a caveat.

# Red lines
same-response: >-
  The left-hand side of {names} is {left}, not the response {response}. Models of different responses cannot be
  compared: put {response} on the left, or run a separate spec.
same-response.fitted: >-
  The fits of {names} used other response values than the rest, so their scores cannot be compared. Fit all to one
  response.
untransformed-response: >-
  The left-hand side of {names} is {left}, a function of {response}, which puts its likelihood on another scale. Put
  plain {response} on the left; to model its logarithm, use `family: lognormal` in a spec.
response-leak: >-
  {response} also stands on the right-hand side of {names}, where it would predict itself. Remove it, or use an earlier
  value with lag({response}, 1).
response-leak.order: >-
  {column} orders all {rows:,} rows exactly as the response does, or exactly in reverse. If it was computed from the
  response, or is not known beforehand, remove it: every score with it is too good.
response-leak.filled: >-
  {column} is filled in, or leaves its usual value, for one outcome only, as if written down after the event. Take it
  out of the formulas, since every score with it is too good. If it is known beforehand, list it under
  `known_in_advance`.
response-leak.repeats: >-
  {column} is the outcome under another name. Take it out of the formulas, since every score with it is too good. If it
  is known beforehand, list it under `known_in_advance`.
response-leak.numbered: >-
  {column} numbers the rows, and the numbers were handed out by outcome. Take it out of the formulas, since every score
  with it is too good. If new rows are numbered alike beforehand, list it under `known_in_advance`.
response-leak.follow-up: >-
  {column} looks like the time of follow-up, which the event itself cuts short. Take it out of the formulas, since every
  score with it is too good. If it is known beforehand, list it under `known_in_advance`.
response-leak.computed: >-
  {column} rises or falls with the response without one exception, as if computed from it. Take it out of the formulas,
  since every score with it is too good. If it is known beforehand, list it under `known_in_advance`.
response-leak.sum: >-
  {column} and other predictors add up to the response exactly. Take it out of the formulas, since every score with it
  is too good. If it is known beforehand, list it under `known_in_advance`.
response-leak.ratio: >-
  {column} is the response divided or multiplied by another predictor. Take it out of the formulas, since every score
  with it is too good. If it is known beforehand, list it under `known_in_advance`.
giveaway.filled: it is filled in, or leaves its usual value, for one outcome only, as if written down after the event
giveaway.repeats: it is the outcome under another name
giveaway.numbered: it numbers the rows, and the numbers were handed out by outcome
giveaway.follow-up: it looks like the time of follow-up, which the event itself cuts short
giveaway.computed: it rises or falls with the response without one exception, as if computed from it
giveaway.sum: it and other columns add up to the response exactly
giveaway.ratio: it is the response divided or multiplied by another column
common-support: >-
  The likelihood of {names} is a density and that of {others} is a probability, so their criteria cannot be ranked
  together. Keep one kind, and enter the other as an estimator such as LinearRegression, which competes by
  cross-validation alone.
common-support.bases: >-
  The likelihood of {names} is of another kind than that of {others}, so their criteria cannot be ranked together.
  Compare each kind apart, or enter them in one spec, where cross-validation decides between the kinds.
not-likelihood: >-
  No AIC or BIC is given for {names}: only a fit by maximum likelihood has them, and weighted events, counts and classes
  have no likelihood. They compete by cross-validation alone.
not-likelihood.fit: >-
  {names} cannot be ranked: a penalised, robust or quasi-likelihood fit, or a weighted fit of events or counts, has no
  true likelihood, so no AIC or BIC. Leave it out, or enter it in a spec, where it competes by cross-validation.
no-candidate: Every candidate failed, so there is nothing to choose. The other findings give the causes.

# Failures
response-support.positive: >-
  {names} failed: the {family} family needs a response above zero (rows without one: {count:,}; the first is data row
  {row:,}). Correct those rows, or use another family.
response-support.count: >-
  {names} failed: the {family} family needs whole numbers from zero up (rows with another value: {count:,}; the first is
  data row {row:,}). For a rate, model the count and declare `exposure`.
response-support.binomial: >-
  {names} failed: the binomial family needs a two-valued response, or a whole number of successes up to a whole `trials`
  (rows with another value: {count:,}; the first is data row {row:,}). For a share, model the successes and declare
  `trials`.
response-support.labels: >-
  The response {column} is text, and the number of its labels is {count:,} ({labels}). These candidates need exactly two
  labels and no `trials`. Merge the labels, list those that mean no answer under `data.missing`, or, if they are
  classes, use `family: multinomial`.
response-support.order: >-
  The response {column} has the label {labels}, which `order` lacks ({order}). Correct the label, add it to `order`, or
  list it under `data.missing`.
response-support.many-classes: >-
  The response {column} has {count:,} different values ({labels}), and the limit is {most} classes. Merge them, or model
  a number.
response-support.rare-class: >-
  Each class of {column} needs {fewest} usable rows, and these have fewer: {labels}. Correct or merge the labels, or
  list them under `data.missing`.
response-support.dates: The response {column} holds dates. Model a number, such as the days until that date.
response-support.multiplicative: >-
  {names} failed: multiplicative errors need a response above zero, and {count:,} values are not. Use additive errors,
  or `ets: auto`.
response-support.non-negative: >-
  {names} failed: the {family} family needs a response of zero or more (rows below zero: {count:,}; the first is data
  row {row:,}). Correct those rows, or use another family.
response-support.share: >-
  {names} failed: the {family} family needs a share from 0 to 1, or successes up to `trials` (rows with another value:
  {count:,}; the first is data row {row:,}). Divide percentages by 100.
too-few-rows: >-
  {names} failed: {rows:,} rows are too few for so many parameters, since n must exceed k + 1. Use fewer terms or more
  rows.
too-few-rows.table: The number of usable rows is {rows:,}, too few for any model. Check the source.
too-few-rows.one-group: "{names} failed: {group} has a single group, and a variance between groups needs several."
too-few-rows.effects: >-
  {names} failed: a random term of {group} has {effects:,} effects for {rows:,} rows, so their variance cannot be told
  from the residual variance. Drop a slope, or group by a column whose labels repeat.
too-few-rows.smooths: >-
  {names} failed: with its smooths it has {columns:,} columns for {rows:,} rows, so it could pass through every row.
  Lower k, as in s(x, k = 5), or use fewer smooths.
too-few-rows.dispersion: >-
  {names} failed: the dispersion comes from the largest candidate, or from all the terms of a search, and on {rows:,}
  rows no such fit leaves residuals to estimate it from. Use fewer terms or more rows.
separation: >-
  {names} failed: some combination of the predictors fixes the outcome of certain rows exactly, as when a label has only
  one outcome or only zero counts, so no estimate exists. Merge rare labels, or drop the term.
separation.classes: >-
  {names} failed: some combination of the predictors rules a class out for certain rows, as when a label never occurs
  with that class, so no estimate exists. Merge rare labels or rare classes, look for extreme values, drop the term, or
  use `trees`.
separation.penalised: >-
  The likelihood of {names} has no maximum, since some combination of the predictors tells the outcome of certain rows
  exactly. Such a model is fitted with Firth's penalty, has no AIC or BIC, and competes by cross-validation.
separation.chosen: >-
  In the chosen model some combination of the predictors tells the outcome of certain rows exactly, as when a label has
  only one outcome. It was fitted with Firth's penalty, so it has no AIC or BIC, and the size of those effects rests on
  the penalty. Make sure that the predictors are known before the outcome is.
separation.criteria: >-
  Cross-validation picks {name}, which is separated. The criteria cannot rank it, so they do not decide.
perfect-fit: >-
  {names} failed: the fit is exact up to rounding, so it is an identity and not a model. Remove the predictors that the
  response was computed from, and check that the response varies.
perfect-fit.groups: >-
  {names} failed: with its random terms the fit is exact up to rounding, as when the response is constant within each
  group. Keep one row for each group, and drop the random term.
not-converged: >-
  {names} failed: the fit did not reach a maximum of the likelihood. Try the family's default link, or fewer terms.
not-converged.edge: >-
  {names} failed: the best fit puts a mean at zero or a probability at one, where criteria do not hold. Use the family's
  default link.
not-converged.short: >-
  {names} failed: statsmodels reaches a log-likelihood of {theirs:,.4f}, above the {ours:,.4f} found here, so the fit
  stopped short of the maximum. Try the family's default link.
not-converged.unconfirmed: >-
  {names} failed: statsmodels could not reproduce its log-likelihood of {ours:,.4f}, as happens when a fitted mean or a
  response lies at the limit of floating-point numbers. Look for extreme values, or try the family's default link.
not-converged.rank: >-
  {names} failed: its columns are so nearly dependent that k is {ours} or {theirs}, by the order of the arithmetic. Drop
  nearly identical predictors, or write raw powers as poly().
not-converged.overflow: "{names} failed: a term is too large for floating-point numbers. Rescale its columns."
not-converged.empty: "{names} failed: every column of the design is zero. Add an intercept or another term."
not-converged.classes: >-
  {names} failed: the fit did not reach a maximum of the likelihood. Look for extreme values in the predictors, or use
  fewer terms.
not-converged.parameters: >-
  {names} failed: its columns and classes make {k:,} parameters, and the limit is {most:,}. Use fewer terms, merge
  labels or classes, or use `trees`.
not-converged.mixed: >-
  {names} failed: the fit did not reach a maximum of the likelihood. Try fewer random slopes, || in place of |, or fewer
  fixed terms.
not-converged.wide: >-
  {names} failed: {term} gives each group {count:,} coefficients, and the limit is {most}. For a factor f with many
  labels, write (1 | g/f) in place of (f | g).
not-converged.crossed: >-
  {names} failed: beside its largest grouping factor it has {count:,} random effects, and the limit at this size is
  {most:,}. Drop a random term or a slope, or merge groups.
not-converged.penalised: "{names} failed: the penalised fit did not reach its minimum. Try a larger `lambda`."
not-converged.series: >-
  {names} failed: no parameters give this series a finite likelihood. Try lower orders, additive errors, or `auto`.
not-converged.long-season: >-
  {names} failed: a season of {season:,} steps is too long for it. Use `arima: auto`, or give an ARIMA model without
  seasonal orders a formula with `fourier`.
not-converged.power: >-
  {names} failed: the Tweedie power runs to 1, as it does when the response comes in whole steps, and the likelihood
  then has no maximum. For counts use `family: negative_binomial` or `family: quasi_poisson`.
cv-failed.fold: >-
  {names} failed: the fit did not converge on the training rows of a fold. Try the family's default link, fewer terms,
  or more folds.
cv-failed.loss: >-
  {names} failed: {loss} is not finite in some fold, because of a prediction outside its range or a fold with only one
  outcome. `cv.loss: {other}` would work.
cv-failed.prediction: >-
  {names} failed: a prediction for held-out rows was not finite, so no loss would work. Look for extreme values in the
  predictors.
cv-failed.estimator: "{names} failed: the estimator stopped with this error: {error} Check its `params`."
cv-failed.no-distribution: >-
  {names} failed: it predicts only a mean, and the loss needs a distribution. Choose another loss.
cv-failed.no-weights: >-
  {names} failed: the estimator takes no sample weights, so it cannot honour the weights, exposure or trials. Choose one
  that does, such as HistGradientBoostingRegressor.
cv-failed.no-probabilities: >-
  {names} failed: the classifier gives no probabilities to score, or none that honour the exposure. Choose one with
  predict_proba, or a regressor.
cv-failed.penalised: >-
  {names} failed: the penalised fit did not reach its minimum on the training rows of a fold. Try a larger `lambda`.

# Caveats
duplicate-model: "{names} are the same model, which therefore counts more than once in the weights. Keep one of them."
aliased: Some columns of {names} are combinations of the others, and do not count in k. In {example} they are {columns}.
many-levels: >-
  {column} has {levels:,} levels in {rows:,} rows, so each one's coefficient rests on few rows. A random term serves it
  better: `(1 | {column})` shrinks the small levels, scores new ones, and fits faster.
unseen-level: >-
  The training rows of some folds lack the label {labels} of {column} (folds: {count:,}). Those rows were scored at the
  term's training mean. Consider merging rare labels.
separated-fold: >-
  In some folds the training rows of {names} were separated, so some held-out rows got extreme predictions and the CV
  loss is high. Consider merging rare labels, or `cv.loss: brier` for a binary response.
separated-fold.note: >-
  In some folds the training rows of {names} were separated, so the fits to those folds are not maximum likelihood
  estimates.
singular-fit.random: >-
  {name} is a singular fit: in the random terms of {groups}, a variance is zero or a correlation is ±1. Its predictions
  are sound, but the data do not support all of those terms. Try them without a slope, with ||, or not at all.
singular-fit.candidates: >-
  The fit is singular for {names}: a random term has a variance of zero or a correlation of ±1. Such a fit is ranked
  with all its parameters counted, so a simpler random term usually does better.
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
refitted: >-
  {name} was not at the maximum of its likelihood, as happens with a fixed negative binomial alpha or a badly
  conditioned design. It is ranked at the maximum, {loglik:,.2f}, and not at its own {own:,.2f}. Refit it before use.
refitted.reml: >-
  {name} was fitted by REML, whose likelihoods do not compare between fixed terms. It was refitted by maximum
  likelihood, and is ranked at {loglik:,.2f}.
refitted.mixed: >-
  {name} was not at the maximum of its likelihood, as happens when a slope's column is far from zero or a variance is
  near it. It is ranked at the maximum, {loglik:,.2f}. Refit it before use.
kept-term: >-
  The chosen model, {name}, lacks {terms}. An entry's `keep` binds only that entry's search, so list the term under the
  top-level `keep` to have it in every model that may be chosen.
kept-term.barred: >-
  Some term under `keep` is not in {names}. Such a candidate is scored as a benchmark, and cannot be chosen.
