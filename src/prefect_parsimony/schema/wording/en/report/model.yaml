# The sections on the chosen model.

# The forecasts
forecast.title: The forecasts, and how they were tested
forecast.tested: >-
  From each of {count:origin|origins} in the past, the chosen model forecast up to {steps:step|steps} ahead without
  seeing any of them. There it missed by {miss} on average.
forecast.season: A season is {count:step|steps}.
forecast.not_nested: >-
  <b>Plan on an average miss of {miss}, as on page one.</b> That test repeated the choice of model at each origin. This
  section’s test helped to choose the model, so it may flatter it.
forecast.coverage: >-
  <b>The {level} intervals held for {share} of the tested values,</b> each origin’s being calibrated on the others.
forecast.known: "These predictors were taken as known in advance:"
forecast.none_known: No predictor was taken as known in advance.
forecast.next: The next forecasts
forecast.time: Time
forecast.value: Forecast
forecast.summed: This is the sum of {count} series, so it has no interval. Errors are for one series.
forecast.needs_future: >-
  There is no forecast here, since it needs future values of predictors. <code>parsimony forecast</code> takes them.
forecast.last.title: The last run’s forecasts against what happened
forecast.last.missed: >-
  The last run’s forecasts for {count:period|periods} can now be checked: they missed by {miss} on average.
forecast.last.coverage: Its {level} intervals held for {share} of the values.

# Effects
effects.title: What the model says
effects.caption.plots: >-
  <b>Steeper means stronger.</b> The line is thick over the middle 95% of the rows, which the grey bars count. The plots
  share one scale unless a tail needs more room.
effects.caption.levels: >-
  <b>The average prediction for each label.</b> At most the 12 commonest are shown, and none with under 5 rows.
effects.caption.shares: >-
  <b>Importance is the rise in the {loss} when a column is shuffled.</b> Columns that overlap can each look larger or
  smaller than they would alone.
effects.caption.kept: The second bar is the share of {count} repeats on half of the data whose choice used the column.
effects.caption.middle: >-
  <b>Effects over the middle 95% of each column, on one scale; steeper means stronger.</b> The grey bars show where the
  rows lie.
effects.intro: >-
  Each figure shows the average prediction when one column is set to a value and the others stay as they are. They
  describe the model: changing a column in the world need not have that effect.
effects.per_unit: Chances are for one unit of “{exposure}”.
effects.alt: The average prediction along {name}
effects.unit.number: Predicted {name}
effects.unit.rate: Predicted {name} per unit of {exposure}
effects.unit.binary: Chance that {name} is “{label}”
effects.unit.successes: Chance of success in one trial
effects.unit.classes: Chance of each class of {name}
effects.subject.number: the prediction
effects.subject.rate: the rate
effects.subject.binary: the chance of “{label}”
effects.subject.successes: the chance of success
effects.subject.classes: the chance of “{label}”
effects.shape.rises: As it goes from {at_first} to {at_last}, {subject} rises from {first} to {last}.
effects.shape.falls: As it goes from {at_first} to {at_last}, {subject} falls from {first} to {last}.
effects.shape.peaks: Near {at_highest} {subject} peaks, at {highest}. At {at_lowest} it is {lowest}.
effects.shape.dips: Near {at_lowest} {subject} dips, to {lowest}. At {at_highest} it is {highest}.
effects.shape.varies: As it rises, {subject} goes up and down between {lowest} and {highest}.
effects.shape.flat: Over its usual values, {subject} stays at {lowest}.
effects.shape.levels: For “{at_highest}” {subject} is {highest}, and for “{at_lowest}” it is {lowest}.
effects.lagged: The prediction builds on what came before.
effects.time: It carries the trend or the season.
effects.grouping: It matters which group a row belongs to.
effects.rates: Rates are for a row whose “{exposure}” is 1.
effects.compressed: "{name} (tails compressed)"
effects.missing: Where the value is missing, it is {mean}.
effects.tail: At {at}, where rows are few, it is {mean}.

# Accuracy
accuracy.title: How good it is
accuracy.basis.nested: Each of {count:row|rows} was predicted by a model that was chosen and fitted without it.
accuracy.basis.own: >-
  These figures come from {count:row|rows}, each predicted by the chosen model fitted without it. The same rows chose
  the model, so they are likely to be too good.
accuracy.basis.alone: These figures come from {count:row|rows}, each predicted by the model fitted without it.
accuracy.model: This model
accuracy.in_folds: In cross-validation
accuracy.on_holdout: On the holdout
accuracy.constant: A constant
accuracy.coverage: >-
  <b>The {level} prediction intervals held for {share}</b> of {count:row|rows} that took no part in calibrating them.
  Their median width is {width}.
accuracy.coverage_of_counts: >-
  Where many values are zero or small whole numbers, intervals hold more often than they claim.
accuracy.confusion: Which classes it confuses
accuracy.actual_class: Actual ↓ / named →
accuracy.right: Named rightly
accuracy.band: Group
accuracy.highest: highest
accuracy.lowest: lowest
accuracy.all: All
accuracy.within: Within each “{column}”
accuracy.miss: Average miss
accuracy.held: Inside {level} interval
accuracy.too_low: predicted too low
accuracy.too_high: predicted too high
accuracy.suppressed: >-
  Not shown: {count:value|values}. A value is left out if it has under {fewest} rows, is not among the 25 commonest, or
  names a random term’s group.
accuracy.caption.confusion: >-
  Each line counts the rows of one actual class by the class that the model found likeliest. Shaded counts are right.
accuracy.caption.bands: >-
  <b>Rows in groups by their predicted rate.</b> Actual over expected is near 1 where the model is well calibrated. Lift
  is a group’s actual rate over the average; the more it falls down the table, the better the model ranks.
accuracy.caption.segments: >-
  Actual and expected are means, and should be close. A mark means that they differ by over three standard errors.
accuracy.caption.per_exposure: Both are per unit of “{exposure}”.
accuracy.to_expect: These figures are what to expect on new data.
accuracy.constant_rate: A constant rate
accuracy.of_exposure: >-
  A constant rate predicts more where “{exposure}” is larger, so it too ranks the rows. Only the gain over it is due to
  the predictors.
accuracy.mostly_zero: >-
  Where most values are zero, predicting zero has the lowest average miss, so judge the model by its lift and its
  totals.
measure.mae.name: Average miss (MAE)
measure.mae.is: In the response’s own units.
measure.rmse.name: RMSE
measure.rmse.is: Likewise, but large misses count for more.
measure.relative.name: Median relative miss
measure.relative.is: Half of the misses are under this share of the value.
measure.r2.name: R²
measure.r2.is: The share of a constant’s squared error that it removes.
measure.auc.name: AUC
measure.auc.is: How often an event is ranked above a non-event.
measure.gini.name: Gini
measure.gini.is: Twice the AUC less one; 1 is perfect.
measure.brier.name: Brier score
measure.brier.is: The squared error of the probabilities; 0 is perfect.
measure.wrong.name: Called wrongly
measure.wrong.above: If a chance above {cutoff} is called an event.
measure.wrong_class.name: Named wrongly
measure.wrong_class.is: If the likeliest class is named.
measure.log_loss.name: Log loss
measure.log_loss.is: It punishes confident mistakes most; 0 is perfect.

# The fit and its coefficients
model.title: The chosen model
model.is: "Kind: {kind}."
model.likelihood: The log-likelihood is {loglik}, with k = {k}.
model.dispersion: The dispersion is {dispersion}.
model.smooths_are: "Effective degrees of freedom, where 1 is a straight line:"
model.caption.coefficients: >-
  Their rows also chose the model, so they have no valid intervals or p-values, and may overstate effects.
model.caption.holdout_intervals: >-
  The last three columns are of a refit on the {count} held-out rows alone, which predictions do not use. Those rows
  took no part in the choice, so the intervals are valid.
model.caption.own_intervals: >-
  Nothing was selected, so the intervals are valid, unless this model was picked after a look at these rows.
model.caption.standardised: Bars show each estimate per standard deviation of its column, so that sizes compare.
model.caption.use_holdout: Set <code>holdout</code> in the spec to get intervals.
model.caption.serving: >-
  <b>The estimates that predictions use,</b> those of “{serving}”, on the scale of its own link. Any smooth is a curve
  and not one number, so it has no row.
model.caption.deployed: <b>The estimates that predictions use.</b>
model.caption.not_in_force: <b>Predictions do not use these estimates,</b> since this fit is not in force.
model.caption.without_holdout: >-
  <b>Predictions do not use these estimates,</b> which leave the holdout out. Those in use are in the run’s
  <code>model.json</code>.
model.caption.with_holdout: They come from all {count} rows, including those that took no part in the choice.
model.errors.robust: The standard errors allow for uneven spread.
model.errors.clustered: The standard errors are clustered by group.
model.errors.serial: The standard errors allow for correlation over time.
model.errors.model: The standard errors are the model’s own.
model.valued: “{name}” {value}
model.not_in_force: >-
  <b>Predictions come from “{serving}”, the model in force, and not from this run’s fit of the chosen model.</b>
model.no_serving_coefficients: This record holds no coefficients of the model in force.
model.serving_coefficients: Coefficients of the model in force
model.this_fit: This run’s fit of the chosen model
model.other_coefficients: Coefficients that are not in use
model.with_holdout: Terms left with the holdout
model.on_choice_rows: Both are for the rows that chose it, without the holdout.
model.separated: The columns fix some rows’ outcomes exactly, so Firth’s penalty keeps the estimates finite.
model.references: "Each label is compared with its factor’s reference level:"
model.reference: “{level}” for {factor} ({count:row|rows})
model.forms: Form
model.parameters: Other estimates
model.quasi_likelihood: The log-likelihood over the dispersion is {loglik}, with k = {k}.
scale.identity: Estimates are in the units of “{name}”.
scale.log: Estimates are on the natural log of the mean of “{name}”.
scale.log_response: >-
  Estimates are on ln {name}, the natural log of the response. Predictions are turned back into its units.
scale.logit: Estimates are on the log odds of the event.
scale.other: Estimates are on the scale of the {link} link.
scale.classes: Estimates are on the log odds of each class against “{label}”.
scale.ordered: >-
  Estimates are on the log odds of a higher class. Those with a bar in their name are the thresholds between classes.
scale.zero_part: Those of the zero part are on the log odds of an extra zero.
ratio.odds.title: Odds ratio
ratio.odds.range: Odds ratio between
ratio.odds.is: One unit more of a term multiplies the odds by its odds ratio.
ratio.rate.title: Rate ratio
ratio.rate.range: Rate ratio between
ratio.rate.is: One unit more of a term multiplies the rate by its rate ratio.
ratio.hazard.title: Hazard ratio
ratio.hazard.range: Hazard ratio between
ratio.hazard.is: One unit more of a term multiplies the hazard by its hazard ratio.
ratio.percent.title: Change
ratio.percent.range: Change between
ratio.percent.is: One unit more of a term changes the prediction by the percentage shown.
variance.title: How much the groups differ
variance.group: Groups
variance.levels: "{count:group|groups}"
variance.sd: Standard deviation
variance.correlations: Correlation with
variance.caption: >-
  The variance components: how far a group’s own coefficient typically lies from the common one, on the scale of the
  estimates.
