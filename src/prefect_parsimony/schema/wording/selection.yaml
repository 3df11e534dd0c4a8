# Verdicts
verdict.clear_lead: "{name} was chosen with a clear lead."
verdict.unsteady: "{name} was chosen and leads on these data, but only {share:.0%} of half-samples chose it."
verdict.not_separable: >-
  {name} was chosen, but the data do not separate it from every other candidate (close rivals: {rivals:,}).
verdict.only_candidate: "{name} was chosen as the only candidate that could be scored."
verdict.only_allowed: "{name} was chosen as the only candidate that is not a benchmark."
verdict.no_better_than_constant: "{name} was chosen, but it predicts no better than a constant."
verdict.not_shown_better: "{name} was chosen, but it has not been shown to predict better than a constant."
verdict.refused: "No model was chosen, because the run broke a red line: {codes}."

# Red lines
same-rows: >-
  {count:,} of {read:,} rows ({share:.1%}) are missing or not finite for some candidate, so they were left out for all.
  Rows lost by column: {columns}.
same-rows.by-design: >-
  {count:,} of {read:,} rows were left out for all candidates, because they start a series and have no lag, or have
  zero weight, exposure or trials. Rows by column: {columns}.
same-rows.too-many: >-
  {count:,} of {read:,} rows ({share:.1%}) are missing or not finite for some candidate, above the {most:.1%} allowed.
  Rows lost by column: {columns}. Set `data.incomplete: fill` for gaps in predictors, drop the candidates that need them,
  or raise `data.max_dropped`.
same-rows.gaps: >-
  {count:,} of {read:,} rows ({share:.1%}) lack a value or the earlier time that a lag needs, above the {most:.1%}
  allowed. Rows lost by column: {columns}. If times are absent by design, as weekends are, set
  `data.frequency: observed`; otherwise fill the gaps or raise `data.max_dropped`.
same-rows.fitted: >-
  The fits of {names} used other rows than the rest, so their scores cannot be compared. Fit all on one set of rows.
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
common-support: >-
  The likelihood of {names} is a density and that of {others} is a probability, so their criteria cannot be ranked
  together. Keep one kind, and enter the other as an estimator such as LinearRegression, which competes by
  cross-validation alone.
not-likelihood: >-
  No AIC or BIC is given for {names}: trees, estimators, penalised fits and weighted fits of events, counts or classes
  have no likelihood to rank. They compete by cross-validation alone.
unusable-data: "An unattended run could not use its data. {cause}"
duplicate-id: >-
  The id column {column} repeats {examples} (repeated rows: {count:,}; the first is data row {row:,}). Remove the
  copies; if rows rightly share the value, declare the column as `data.group`.
duplicate-time: >-
  {column} repeats {examples} within a series (repeated rows: {count:,}; the first is data row {row:,}), so the series
  has no single order. Remove the copies, or declare the column that tells the series apart as `data.group`.
negative-size: >-
  {column} is negative (rows: {count:,}; the first is data row {row:,}), which a weight, an exposure or a number of
  trials cannot be. Correct those rows, or leave the cells blank.
id-as-predictor: >-
  {column} has {levels:,} different labels in {rows:,} rows, so it is an id and can predict nothing. Declare it as
  `data.id`, or take it out of the formula.
id-as-predictor.declared: >-
  {column} uses the declared id as a predictor, and an id says nothing about new rows. Take it out of the formula.
no-candidate: Every candidate failed, so there is nothing to choose. The other findings give the causes.

# Failed candidates
response-support.positive: >-
  {names} failed: the {family} family needs a response above zero (rows without one: {count:,}; the first is data row
  {row:,}). Correct those rows, or use another family.
response-support.count: >-
  {names} failed: the {family} family needs whole numbers from zero up (rows with another value: {count:,}; the first
  is data row {row:,}). For a rate, model the count and declare `exposure`.
response-support.binomial: >-
  {names} failed: the binomial family needs a two-valued response, or a whole number of successes up to a whole `trials` (rows
  with another value: {count:,}; the first is data row {row:,}). For a share, model the successes and declare `trials`.
response-support.labels: >-
  The response {column} is text, and the number of its labels is {count:,} ({labels}). These candidates need exactly two
  labels and no `trials`. Merge the labels, list those that mean no answer under `data.missing`, or, if they are classes,
  use `family: multinomial`.
response-support.order: >-
  The response {column} has the label {labels}, which `order` lacks ({order}). Correct the label, add it to `order`, or
  list it under `data.missing`.
response-support.many-classes: >-
  The response {column} has {count:,} different values ({labels}), and the limit is {most} classes. Merge them, or model
  a number.
response-support.rare-class: >-
  Each class of {column} needs {fewest} usable rows, and these have fewer: {labels}. Correct or merge the labels, or list
  them under `data.missing`.
response-support.dates: The response {column} holds dates. Model a number, such as the days until that date.
too-few-rows: >-
  {names} failed: {rows:,} rows are too few for so many parameters, since n must exceed k + 1. Use fewer terms or more
  rows.
too-few-rows.table: "The number of usable rows is {rows:,}, too few for any model. Check the source."
separation: >-
  {names} failed: some combination of the predictors fixes the outcome of certain rows exactly, as when a label has only
  one outcome or only zero counts, so no estimate exists. Merge rare labels, or drop the term.
perfect-fit: >-
  {names} failed: the fit is exact up to rounding, so it is an identity and not a model. Remove the predictors that the
  response was computed from, and check that the response varies.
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
cv-failed.no-distribution: "{names} failed: it predicts only a mean, and the loss needs a distribution. Choose another loss."
cv-failed.no-weights: >-
  {names} failed: the estimator takes no sample weights, so it cannot honour the weights, exposure or trials. Choose one
  that does, such as HistGradientBoostingRegressor.
cv-failed.no-probabilities: >-
  {names} failed: the classifier gives no probabilities to score, or none that honour the exposure. Choose one with
  predict_proba, or a regressor.

# Cautions about the comparison
small-sample: "With only {rows:,} rows, another sample could well give another choice. Read it as provisional."
duplicate-model: >-
  {names} are the same model, which therefore counts more than once in the weights. Keep one of them.
aliased: >-
  Some columns of {names} are combinations of the others, and do not count in k. In {example} they are {columns}.
many-levels: >-
  {column} has {levels:,} levels in {rows:,} rows, so each one's coefficient rests on few rows. A random term serves it
  better: `(1 | {column})` shrinks the small levels, scores new ones, and fits faster.
unseen-level: >-
  The training rows of some folds lack the label {labels} of {column} (folds: {count:,}). Those rows were scored at the
  term's training mean. Consider merging rare labels.
separated-fold: >-
  In some folds the training rows of {names} were separated, so some held-out rows got extreme predictions and the CV
  loss is high. Consider merging rare labels, or `cv.loss: brier` for a binary response.
screened: >-
  Criteria ranked all {candidates:,} candidates, but only a shortlist of {validated:,} was cross-validated: the simplest
  in the delta band, the BIC pick, the best of each size and the leaders by criterion.
criteria-apart: >-
  The likelihoods of {names} are of another kind than that of {best}, so criteria rank each kind apart, and
  cross-validation decides between the kinds.
dependent-rows.groups: >-
  The rows come in {groups:,} groups, and criteria count them as independent. They are shown but do not bind;
  cross-validation decides.
dependent-rows.serial: >-
  The residuals of {name} are correlated in time (Ljung-Box test at 1%), and criteria count rows as independent. They
  are shown but do not bind; cross-validation decides. More lags may remove the correlation.
dependent-rows.means: >-
  The residuals of {name} differ in mean between groups (F test at 1%), and criteria count rows as independent. They
  are shown but do not bind; cross-validation decides.
overdispersion.poisson: >-
  The counts vary {ratio:.1f} times as much as {name} allows, so criteria overrate every added term and do not bind.
  Add candidates with `family: negative_binomial`, and set `cv.loss: log_score`, which judges the spread too.
overdispersion.binomial: >-
  The successes vary {ratio:.1f} times as much as {name} allows, so criteria overrate every added term and do not bind.
  Use `family: quasi_binomial`, or add a random term.
overdispersion.chosen: >-
  The response varies {ratio:.1f} times as much as the chosen model, {name}, allows. Its means may be sound, but any
  probability or interval from its family would be far too sure. `cv.loss: log_score` judges the spread too.
benchmark-ahead: >-
  The benchmark {name} predicts clearly better than the chosen model: its loss is {share:.0%} lower. That is the price of
  not letting it compete.
rules-disagree: "Another of the rules would choose {names} in place of {chosen}."
rules-disagree.bands: >-
  Criteria and cross-validation disagree: no candidate is inside both bands. Cross-validation chose {chosen}; another of
  the rules would choose {names}.
useless-term: >-
  The delta band holds {names} only through adding useless terms to a better candidate. That is no evidence for those
  terms.

# Why a candidate lost
lost.delta: Its delta of {delta:,.2f} is outside the band, which ends at {cutoff:g}.
lost.one-se: Its CV loss of {loss:.5g} is outside the one-SE band, which ends at {limit:.5g}.
lost.paired: Its CV loss is {gap:.3g} above the leader's, more than that gap's standard error of {se:.3g}.
lost.bic: Its BIC weight is {weight:.1%}, against {best:.1%} for the chosen model.
lost.bic-path: Its BIC is {gap:,.2f} above the chosen model's, allowing for any priors.
lost.apart: Its likelihood is of another kind, and cross-validation favoured the chosen model's kind.
lost.benchmark: It is a benchmark, which is scored and never chosen.
lost.larger: It passes the same tests, but has {k} parameters against {chosen}.
lost.tie-criterion: It is as simple as the chosen model, but no better on the criterion.
lost.tie-cv: It is as simple as the chosen model, but no better in cross-validation.
lost.no-criterion: It has no likelihood, and the deciding rule needs one.
lost.estimator: It passes the same tests, but an estimator counts as more complex than any formula.
lost.among-estimators: It passes the same tests, but an estimator with a lower CV loss, or a simpler setting, does too.
lost.later-in-grid: It passes the same tests, but so does a simpler setting of its grid.
lost.screened: It was not on the shortlist for cross-validation.

# How far the choice can be trusted
no-better-than-constant: >-
  On rows that took no part in the choice, the procedure's loss is {loss:,.5g} and a constant's is {constant:,.5g}. The
  gain is not above its standard error, so these data do not show that the predictors help.
small-gain: >-
  Together the predictors carry information (likelihood ratio test, p = {p:.2g}), but a gain in prediction has not been
  shown: on rows that took no part in the choice the loss is {loss:,.5g}, and a constant's is {constant:,.5g}.
no-better-than-constant.chosen: The chosen model is a constant. No predictor earned its place.
no-better-than-last-value: >-
  On rows that took no part in the choice, the procedure's loss is {loss:,.5g}, and simply repeating the last value gives
  {last:,.5g}.
outside-confidence-set: >-
  {name} is outside the {level:.0%} model confidence set: some other candidate predicts measurably better.
unstable-choice: >-
  {name} was chosen in only {share:.0%} of {samples} half-samples. Other data may well give another model, so see how
  often each term was chosen before relying on it.
unstable-choice.never: >-
  {name} was chosen in none of {samples} half-samples. Other data may well give another model, so see how often each
  term was chosen before relying on it.
assessment-incomplete: >-
  In {count} of {total} outer folds and half-samples no choice could be made, because the rows were too few or every
  candidate failed on them. The nested estimate and the stability are that much less sure.
assessment-incomplete.estimate: >-
  There is no nested estimate, because too few outer folds allowed a choice, or the loss was not finite in one of them.
residual-spread: >-
  The residuals are {ratio:.1f} times as spread out for some fitted values as for others, which the family does not
  allow for. Try another family, such as gamma or lognormal, or give `weights`.
residual-shape: >-
  The residuals do not have the family's shape (skewness {skew:.1f}, excess kurtosis {kurtosis:.1f}; both should be near
  zero). Look for outliers, or try another family.
miscalibrated: >-
  Predictions are too high in some ranges and too low in others, which accounts for {share:.0%} of the squared error.
  Try a curve, an interaction or another link.
influential-rows: >-
  The fit leans heavily on single rows ({count:,} with a Cook's distance above 0.5). Check the data in the following
  rows: {rows}.
collinearity: >-
  The other terms nearly determine {terms} (variance inflation up to {worst:,.0f}). Predictions hold, but those
  coefficients cannot be read one by one.
few-events: >-
  There are only {ratio:.1f} events per parameter, where {needed} is a usual minimum. The coefficients are likely too
  large.
misspecified: >-
  Takeuchi's penalty is {penalty:.1f}, where AIC assumes k = {k}. The model is far from the data's distribution, so
  criteria undercharge for complexity; give more weight to cross-validation.
holdout.estimator: An estimator has no coefficients, so there are no intervals.
holdout.refit: "The model could not be refitted on the held-out rows ({code}), so there are no intervals."
holdout.groups: Clustered intervals need {needed} held-out groups, and there are {groups}.
holdout.terms: The held-out rows cannot estimate {terms}, so those have no interval.
holdout.loss: The loss {loss} is not finite on the held-out rows.
keeps-rows: >-
  {name} predicts from copies of its training rows. A run folder holds no rows, so this model is not stored. The best
  model that can be stored, if there is one, is deployed instead.

# Comparing fits that users already have
not-likelihood.fit: >-
  {names} cannot be ranked: a penalised, robust or quasi-likelihood fit, or a weighted fit of events or counts, has no
  true likelihood, so no AIC or BIC. Leave it out, or enter it in a spec, where it competes by cross-validation.
same-rows.counts: >-
  {name} was fitted on {rows:,} rows and {first} on {expected:,}, so their likelihoods cannot be compared. Drop the
  incomplete rows once, and refit all on what is left.
overdispersion.fits: >-
  The counts vary {ratio:.1f} times as much as {name} allows, so criteria overrate every added term, and this ranking
  cannot be trusted. Add negative binomial fits, or use a spec, where cross-validation decides.
refitted: >-
  {name} was not at the maximum of its likelihood, as happens with a fixed negative binomial alpha or a badly
  conditioned design. It is ranked at the maximum, {loglik:,.2f}, and not at its own {own:,.2f}. Refit it before use.
kept-term: >-
  The chosen model, {name}, lacks {terms}. An entry's `keep` binds only that entry's search, so list the term under the
  top-level `keep` to have it in every model that may be chosen.
kept-term.barred: >-
  Some term under `keep` is not in {names}. Such a candidate is scored as a benchmark, and cannot be chosen.
lost.lacks: It lacks {terms}, which the spec keeps, so it is scored and never chosen.
holdout.refit-terms: >-
  The model could not be refitted on the held-out rows because of {terms} ({code}), so there are no intervals.
post-selection.refit: >-
  The held-out rows cannot estimate {terms} ({code}), so no coefficient has an interval. Merge rare labels, or raise
  `holdout`.
post-selection.rows: >-
  The holdout has too few rows, groups or outcomes to give an interval for {terms}. Raise `holdout`.
post-selection.terms: The holdout gives no interval for {terms}.
post-selection.kind: The holdout gives the loss of {name}, but a model of this kind gets no intervals.
