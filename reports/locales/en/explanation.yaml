# What the chosen model says, and how good it is.

names:
  as_chosen: the chosen terms
  benchmark: benchmark
  no_predictors: no predictors
  column: '{name}'
  lagged: earlier values of {name}
  others: "{count:other|others}"
  terms: "{count:term|terms}"
front:
  drivers: What drives the prediction
  worries: What to worry about
  no_driver: No column makes a measurable difference to the error.
  more_warnings: See “Checks and findings”.
  groups: It learns how each of the {count} groups of <b>{group}</b> differs from the rest.
  group_sd: A group’s baseline typically lies {sd} from the average.
  caption:
    drivers: Bars show each column’s share of the importance. Figures are averages with the other columns unchanged, and
      need not show causes.
    other_drivers: The model uses {count:more column|more columns}.
    lambda: A larger lambda shrinks a model’s effects more.
  chosen_held: "Fitted anew on the suspect data, and not in use: <b>{name}</b>"
  also: 'Also:'
  family: ({family} model)
  finalists: Finalists
  group_slopes: The groups also differ in the effect of
quality:
  number: Its predictions of “{name}” miss by {miss} on average
  forecast: Its forecasts of “{name}” miss by {miss} on average
  events: It ranks a “{label}” case above another case {auc} of the time
  successes: It misses the share of successes by {miss} percentage points on average
  classes: It names the right “{name}” for {right} of rows
  commonest: Always naming the commonest class would be right for {right}.
  auc: That is an AUC of {auc}, where guessing scores 0.50.
  wrong: As a yes-or-no call it is wrong for {wrong} of rows, against {constant} for always giving the commoner answer.
  relative: The tested rows average {mean}, and half of the misses are under {relative} of the actual value.
  mean: The tested rows average {mean}.
  constant: Without a model the miss would be {miss}.
  constant_points: Without a model the miss would be {miss} points.
  r2: It explains {r2} of the variation.
  last_value: Repeating the last value misses by {last}.
  last_season: Repeating the last value misses by {last}, and repeating the last season by {season}.
  lift: >-
    The {share} of rows that it rates highest had {top} times the average rate, and the lowest {low_share} had {bottom}
    times.
  rare: The {share} of rows that it rates highest have {top} times the average rate of “{name}”
  total: In all it expected {expected}, and there were {actual}.
  coverage: Its {level} prediction intervals are typically {width} wide, and contained the actual value {share} of the
    time.
  forecast_coverage: >-
    In tests from {count:starting point|starting points}, its {level} intervals contained the actual value {share} of
    the time.
  basis:
    nested: Measured on {count:row|rows}, each predicted by a model that was chosen and fitted without it.
    own: Measured on {count:row|rows}, each left out of the fit. The same rows chose the model, so this flatters it.
    alone: Measured on {count:row|rows}, each left out of the fit.
  rate: That is {rate} for each unit of “{exposure}”.
  lowest: The {low_share} that it rates lowest have {bottom} times the average.
  auc_of_exposure: Its AUC is {auc}, where ranking by “{exposure}” alone scores {constant}.
  auc_with_exposure: Part of that comes from “{exposure}” alone.
caution:
  unexplained: <b>It explains only {r2} of the variation,</b> so it says more about averages than about one row.
  explains_none: <b>On the tested rows it explains none of the variation,</b> so do not rely on it for one row.
  weak_ranking: <b>It tells events from the rest only weakly,</b> so it says more about averages than about one row.
  like_these: The figures hold only for data like these.
  segments: <b>Its errors differ by “{column}”.</b>
  too_low: It predicts too low for
  too_high: It predicts too high for
  weakest_class: <b>It mostly misses the class “{label}”,</b> naming it rightly for only {right} of its rows.
  new_groups: <b>It will do worse for a new “{group}”.</b> The error above is for groups that it has seen.
  new_group_ratio: For a new one, expect misses roughly {ratio} times as large.
  steady_terms: Still, {count:term was|terms were} kept in at least 80% of the repeats.
  short_coverage: >-
    <b>Its intervals may be too narrow.</b> Those meant to hold {level} of the values held {share}, in too few tests to
    be sure.
  unlisted_rivals: Rivals include models that the search passed over, which are not listed.
production:
  refit_pending: <b>Its refit on this run’s data waits for approval.</b> <code>parsimony approve</code> puts that in
    force, and <code>parsimony reject</code> turns it down.
  outcome: As it was stored, that model {outcome}.
effects:
  caption:
    expected: The rises are those that the model itself expects.
    plots: >-
      <b>Effects over the whole range of each column; steeper means stronger.</b> The line is thick over the middle 95%
      of the rows, and the grey bars show where the rows lie. A curve is least sure where they are low. The plots share
      one scale unless a tail needs more room.
    levels: <b>The average prediction for each label.</b> At most the 12 commonest are shown, and none with under 5
      rows.
    importance: '<b>Permutation importance: how much the {loss} rises when a column is shuffled; longer means more needed.</b>
      Columns that carry the same information can each look larger or smaller than they would alone.'
    middle: >-
      <b>Effects over the middle 95% of each column, on one scale; steeper means stronger.</b> The grey bars show where
      the rows lie.
  title: What the model says
  intro: 'Each figure shows the average prediction when one column is set to a value and the others stay as they are. They
    describe the model: changing a column in the world need not have that effect.'
  out_of_fold: They come from rows that were left out of the fit.
  per_unit: Chances are for one unit of “{exposure}”.
  one: The model predicts from “{name}” alone.
  alt: The average prediction along {name}
  importance: How much each column matters
  unit:
    number: Predicted {name}
    rate: Predicted {name} per unit of {exposure}
    binary: Chance that {name} is “{label}”
    successes: Chance of success in one trial
    classes: Chance of each class of {name}
  subject:
    number: the prediction
    rate: the rate
    binary: the chance of “{label}”
    successes: the chance of success
    classes: the chance of “{label}”
  shape:
    rises: As it goes from {at_first} to {at_last}, {subject} rises from {first} to {last}.
    falls: As it goes from {at_first} to {at_last}, {subject} falls from {first} to {last}.
    peaks: Near {at_highest} {subject} peaks, at {highest}. At {at_lowest} it is {lowest}.
    dips: Near {at_lowest} {subject} dips, to {lowest}. At {at_highest} it is {highest}.
    varies: As it rises, {subject} goes up and down between {lowest} and {highest}.
    levels: For “{at_highest}” {subject} is {highest}, and for “{at_lowest}” it is {lowest}.
  lagged: The prediction builds on what came before.
  time: It carries the trend or the season.
  grouping: It matters which group a row belongs to.
  rates: Rates are for a row whose “{exposure}” is 1.
  compressed: "{name} (tails compressed)"
  tail: At {at}, where rows are few, it is {mean}.
parameter:
  alpha: alpha (level)
  beta: beta (trend)
  gamma: gamma (season)
  phi: phi (damping)
  power: Tweedie power
  extra_zeros: mean chance of an extra zero
loss:
  rmse: root mean squared error (RMSE)
  log_score: log score
axis:
  cv_rmse: Cross-validated RMSE
  rise: Rise in loss
  driver_share: Share
  of_rows: Of rows
  actual: Actual
  expected: Expected
  actual_expected: Actual / expected
  lift: Lift
  false_alarms: Non-events flagged
  caught: Events flagged
candidates:
  apart: A likelihood of another kind does not rank with these, so its criteria are left blank.
worry:
  no-better-than-constant: It may be of no use.
  small-gain: Its gain is too small to show.
  no-better-than-last-value: A naive forecast does as well.
  outside-confidence-set: Another candidate predicts better.
  benchmark-ahead: A benchmark predicts better.
  unstable-choice: The choice is not steady.
  rules-disagree: The rules disagree.
  response-leak: A predictor may give the answer away.
  same-rows: Many rows were lost.
  lost-rows-differ: The lost rows are unlike the rest.
  small-sample: There are few rows.
  dependent-rows: The rows are not independent.
  overdispersion: The counts vary more than a candidate assumes.
  residual-spread: Some predictions are much less sure than others.
  residual-shape: Its misses do not follow the pattern that it assumes.
  miscalibrated: It is biased in some ranges.
  narrow-intervals: Its intervals are too narrow.
  influential-rows: A few rows sway it.
  collinearity: Some predictors overlap.
  few-events: There are few events to learn from.
  misspecified: Its assumptions fit the data poorly.
  singular-fit: Part of a model is not supported by the data.
  separation: The columns fix some outcomes exactly.
  short-series: The series is short.
  known-in-advance: It needs future values.
  assessment-incomplete: The test of the choice is incomplete.
  biased-segment: It is biased for some segments.
  kept-term: It lacks a term that another entry keeps.
  post-selection: The holdout gave no intervals.
accuracy:
  title: How good it is
  basis:
    nested: >-
      These figures come from {count:row|rows}, each predicted by a model that was chosen and fitted without it, in the
      outer folds of the nested estimate.
    own: These figures come from {count:row|rows}, each predicted by the chosen model fitted without it. The same rows
      chose the model, so they are likely to be too good.
    alone: These figures come from {count:row|rows}, each predicted by the model fitted without it.
  model: This model
  constant: A constant
  coverage: <b>The {level} prediction intervals held for {share}</b> of {count:row|rows} that took no part in
    calibrating them. Their median width is {width}.
  coverage_of_counts: Where many values are zero or small whole numbers, intervals hold more often than they claim.
  confusion: Which classes it confuses
  actual_class: Actual ↓ / named →
  right: Named rightly
  bands: Actual against expected
  band: Group
  highest: highest
  lowest: lowest
  all: All
  within: Within each “{column}”
  miss: Average miss
  held: Inside {level} interval
  too_low: predicted too low
  too_high: predicted too high
  suppressed: 'Not shown: {count:value|values}. A value is left out if it has under {fewest} rows, is not among the 25 commonest,
    or names a random term’s group.'
  caption:
    confusion: Each line counts the rows of one actual class by the class that the model found likeliest. Shaded counts
      are right.
    bands: <b>Rows in groups by their predicted rate.</b> Actual over expected is near 1 where the model is well
      calibrated. Lift is a group’s actual rate over the average; the more it falls down the table, the better the model
      ranks.
    segments: Actual and expected are means, and should be close. A mark means that they differ by over three standard
      errors.
    per_exposure: Both are per unit of “{exposure}”.
  to_expect: They are what to expect on new data.
  constant_rate: A constant rate
  of_exposure: >-
    A constant rate predicts more where “{exposure}” is larger, so it too ranks the rows. Only the gain over it is due
    to the predictors.
  mostly_zero: >-
    Where most values are zero, predicting zero has the lowest average miss, so judge the model by its lift and its
    totals.
measure:
  mae:
    name: Average miss (MAE)
    is: In the response’s own units.
  rmse:
    name: RMSE
    is: Likewise, but large misses count for more.
  relative:
    name: Median relative miss
    is: Half of the misses are under this share of the value.
  r2:
    name: R²
    is: The share of a constant’s squared error that it removes.
  auc:
    name: AUC
    is: How often an event is ranked above a non-event.
  gini:
    name: Gini
    is: Twice the AUC less one; 1 is perfect.
  brier:
    name: Brier score
    is: The squared error of the probabilities; 0 is perfect.
  wrong:
    name: Called wrongly
    is: If a chance above 50% is called an event.
  wrong_class:
    name: Named wrongly
    is: If the likeliest class is named.
  log_loss:
    name: Log loss
    is: It punishes confident mistakes most; 0 is perfect.
runner_up:
  title: The chosen model beside the runner-up
  chosen: Chosen
  other: Runner-up
  only: Only it has
  shared: Both have
  none: No term
  why: Why it lost
scale:
  identity: Estimates are in the units of “{name}”.
  log: Estimates are on the natural log of the mean of “{name}”.
  log_response: Estimates are on ln {name}, the natural log of the response. Predictions are turned back into its units.
  logit: Estimates are on the log odds of the event.
  other: Estimates are on the scale of the {link} link.
  classes: Estimates are on the log odds of each class against “{label}”.
  ordered: Estimates are on the log odds of a higher class. Those with a bar in their name are the thresholds between
    classes.
  zero_part: Those of the zero part are on the log odds of an extra zero.
ratio:
  odds:
    title: Odds ratio
    range: Odds ratio between
    is: One unit more of a term multiplies the odds by its odds ratio.
  rate:
    title: Rate ratio
    range: Rate ratio between
    is: One unit more of a term multiplies the rate by its rate ratio.
  hazard:
    title: Hazard ratio
    range: Hazard ratio between
    is: One unit more of a term multiplies the hazard by its hazard ratio.
  percent:
    title: Change
    range: Change between
    is: One unit more of a term changes the prediction by the percentage shown.
model:
  references: 'Each label is compared with its factor’s reference level:'
  reference: “{level}” for {factor} ({count:row|rows})
  plain_intervals: Intervals
  forms: Form
  parameters: Other estimates
  quasi_likelihood: The log-likelihood over the dispersion is {loglik}, with k = {k}.
  caption:
    unconditional: Their standard errors are unconditional, so they allow for doubt about the model, but they are only
      approximate.
    plain_intervals: <b>The spec has one candidate, so nothing was selected and these intervals are valid,</b> unless
      the model was itself picked after looking at these rows. An interval that spans zero leaves the sign of the effect
      open.
  errors:
    model: The standard errors are the model’s own.
variance:
  title: How much the groups differ
  group: Groups
  levels: '{count:group|groups}'
  sd: Standard deviation
  correlations: Correlation with
  caption: 'The variance components: how far a group’s own coefficient typically lies from the common one, on the scale of
    the estimates.'
expect:
  groups:
    new: The error is for new groups, which the model has not seen. For known groups it is likely to be smaller.
    known: The error is for further rows of known groups. For a new group it is likely to be larger.
data:
  response:
    classes: “{name}”, one of several classes.
  ordered: They are in order.
decision:
  quasi: Each likelihood is divided by one dispersion, {dispersion}, which is that of the largest candidate.
  start_up: The likelihood leaves out the first {count:row|rows}, from which the series starts.
criterion:
  qaic: QAIC
  qaicc: QAICc
loss_is:
  log_score: The log score judges the whole predicted distribution. It can be negative, and only differences between
    models mean anything.
review:
  fairness:
    here: Error and calibration within each value of the columns that the spec names.
plot:
  roc: >-
    <b>The ROC curve: what each cut-off catches, and at what cost.</b> Nearer the top left is better; the diagonal is a
    random order.
  by_class: '<b>Calibration by class: how often it occurred against its predicted chance,</b> for at most six classes. Lines
    near the diagonal are good.'
held:
  in_force: >-
    <b>In force: “{serving}”, as it was fitted before this run.</b> Nothing fitted in this run is in use, and signing
    this report puts nothing into use.
  section: <b>The run is held.</b> This section describes a fit to the suspect data, and not the model in force.
  label: Held
  loss: On {count:row|rows} of these data, the model in force {outcome}.
  scattered: Up to {count:row is|rows are} new or changed. At best, the model in force {outcome}.
  restated: >-
    The values of earlier rows have changed. On {count:row|rows} that are not new, the model in force now {outcome}.
  check: Check the response’s coding and the columns’ units.
outcome:
  squared_error: misses “{name}” by {loss} (root mean square), where a miss of {expected} was expected
  absolute_error: misses “{name}” by {loss} on average, where a miss of {expected} was expected
  other: has an error score ({measure}) of {loss}, where {expected} was expected and lower is better
headline:
  mae: Average miss
  points: Average miss, in percentage points
  auc: AUC
  lift: Lift of the highest-rated rows
  right: Named rightly
