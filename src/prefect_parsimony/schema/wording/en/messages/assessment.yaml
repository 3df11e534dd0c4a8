# How far the chosen model can be trusted.

# On unseen rows
no-better-than-constant: >-
  On rows that took no part in the choice, the procedure's loss is {loss:,.5g} and a constant's is {constant:,.5g}. The
  gain is not above its standard error, so these data do not show that the predictors help.
no-better-than-constant.chosen: The chosen model is a constant. No predictor earned its place.
no-better-than-constant.segments: >-
  Segments of {column} whose model was not shown to predict better than their baseline: {labels} ({count:,} in all).
small-gain: >-
  Together the predictors carry information (likelihood ratio test, p = {p:.2g}), but a gain in prediction has not been
  shown: on rows that took no part in the choice the loss is {loss:,.5g}, and a constant's is {constant:,.5g}.
no-better-than-last-value: >-
  On rows that took no part in the choice, the procedure's loss is {loss:,.5g}, and simply repeating the last value
  gives {last:,.5g}.
no-better-than-last-value.folds: >-
  The forecasts miss by {miss:,.5g} on average, and simply repeating the last value misses by {last:,.5g}.
no-better-than-last-value.season: >-
  The forecasts miss by {miss:,.5g} on average, and simply repeating the last season misses by {last:,.5g}.
outside-confidence-set: >-
  {name} is outside the {level:.0%} model confidence set: some other candidate predicts measurably better.
unstable-choice: >-
  {name} was chosen in only {share:.0%} of {samples} half-samples. Other data may well give another model, so see how
  often each term was chosen before relying on it.
unstable-choice.never: >-
  {name} was chosen in none of {samples} half-samples. Other data may well give another model, so see how often each
  term was chosen before relying on it.
unstable-choice.columns: >-
  Of the chosen model's {total} columns, most of {samples} half-samples left out {columns}. Other data may well give a
  model without them.
optimistic-folds.group: >-
  Rows with the same {columns} resemble each other, and the folds part them. For a new {columns} the loss ({measure}) is
  {loss:,.4g}, not {usual:,.4g}. If the model is for new ones, set `data.group` to {setting}.
optimistic-folds.together: >-
  Rows that agree in {columns} seem to come from one source, and the folds part them. For a new source the loss
  ({measure}) is {loss:,.4g}, not {usual:,.4g}. If the model is for new ones, set `cv.together` to [{setting}].
optimistic-folds.time: >-
  The response drifts along {columns}, and the folds mix earlier and later rows. On later rows the loss ({measure}) is
  {loss:,.4g}, not {usual:,.4g}. If the model is for the future, set `data.time` to {setting}.
assessment-incomplete: >-
  In {count} of {total} outer folds and half-samples no choice could be made, because the rows were too few or every
  candidate failed on them. The nested estimate and the stability are that much less sure.
assessment-incomplete.estimate: >-
  There is no nested estimate, because too few outer folds allowed a choice, or the loss was not finite in one of them.
miscalibrated: >-
  Predictions are too high in some ranges and too low in others, which accounts for {share:.0%} of the squared error.
  Try a curve, an interaction or another link.
biased-segment.too-low: >-
  Predictions are too low where {column} is {labels}, by over three standard errors. Check whether that matters for its
  use, and whether {column} may be a predictor.
biased-segment.too-high: >-
  Predictions are too high where {column} is {labels}, by over three standard errors. Check whether that matters for its
  use, and whether {column} may be a predictor.
biased-segment.classes-too-low: >-
  The model is right more often than it claims where {column} is {labels}, by over three standard errors. Check whether
  that matters for its use, and whether {column} may be a predictor.
biased-segment.classes-too-high: >-
  The model is right less often than it claims where {column} is {labels}, by over three standard errors. Check whether
  that matters for its use, and whether {column} may be a predictor.
narrow-intervals: >-
  The {level:.0%} prediction intervals held only {share:.0%} of {rows:,} tested rows, so they understate the
  uncertainty. Ask for a higher level than you need.
narrow-intervals.forecast: >-
  In the tested blocks the {level:.0%} intervals held only {coverage:.0%} of the values, so the series surprises more
  often than they allow.

# Diagnostics of the fit
residual-spread: >-
  The residuals are {ratio:.1f} times as spread out for some fitted values as for others, which the family does not
  allow for. Try another family, such as gamma for amounts or quasi_binomial for shares, or give `weights`.
residual-shape: >-
  The residuals do not have the family's shape (skewness {skew:.1f}, excess kurtosis {kurtosis:.1f}; both should be near
  zero). Look for outliers, or try another family.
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
  The model is far from the data's distribution, so criteria undercharge for complexity: they count {k} parameters where
  {penalty:.1f} would be right. Give more weight to cross-validation.
misspecified.odds: >-
  The odds are not proportional: the predictors act differently at different thresholds (score statistic
  {statistic:,.1f} on {freedom:,} degrees of freedom). Each coefficient is a compromise. Compare `family: multinomial`,
  or look for a missing curve or interaction.
rare-reference: >-
  The reference level of {factor}, {level}, has few rows ({rows:,}), so every coefficient of that factor is unsure.
  Predictions are not affected. Use `relevel` to compare with {commonest}, which has {most:,}.
keeps-rows: >-
  {name} predicts from copies of its training rows. A run folder holds no rows, so this model is not stored. The best
  model that can be stored, if there is one, is deployed instead.

# Inference after the choice
holdout.estimator: An estimator has no coefficients, so there are no intervals.
holdout.refit: The model could not be refitted on the held-out rows ({code}), so there are no intervals.
holdout.groups: Clustered intervals need {needed} held-out groups, and there are {groups}.
holdout.terms: The held-out rows cannot estimate {terms}, so those have no interval.
holdout.loss: The loss {loss} is not finite on the held-out rows.
holdout.refit-terms: >-
  The model could not be refitted on the held-out rows because of {terms} ({code}), so there are no intervals.
holdout.classes: The class {classes} is not in both the held-out rows and the others, so there are no intervals.
holdout.crossed: >-
  The held-out rows do not fall into enough independent clusters, as happens with crossed groups, so these intervals
  take the model's random terms to be right.
holdout.crossed-and-terms: >-
  The held-out rows do not fall into enough independent clusters, as happens with crossed groups, so these intervals
  take the model's random terms to be right. Those rows cannot estimate {terms}, so those have no interval.
holdout.penalised: >-
  A penalty pulls the coefficients towards zero, so they have no intervals. For intervals, list the terms that are left
  as a formula without a penalty.
holdout.series: >-
  A model of a series cannot be fitted to the held-out rows apart from their past, so its parameters have no intervals.
holdout.smooths: A smooth is a curve and not one number, so there is no interval for {smooths}.
holdout.smooths-and-terms: >-
  A smooth is a curve and not one number, so there is no interval for {smooths}. The held-out rows cannot estimate
  {terms}, so those have none either.
post-selection.refit: >-
  The held-out rows cannot estimate {terms} ({code}), so no coefficient has an interval. Merge rare labels, or raise
  `holdout`.
post-selection.rows: The holdout has too few rows, groups or outcomes to give an interval for {terms}. Raise `holdout`.
post-selection.terms: The holdout gives no interval for {terms}.
post-selection.kind: The holdout gives the loss of {name}, but a model of this kind gets no intervals.
