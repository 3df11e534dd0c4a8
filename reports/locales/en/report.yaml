# The report's own words, as str.format templates that may hold inline HTML. `{count:row|rows}` gives "1 row" or "2 rows".
# Findings and reasons are worded in record/wording/.

language: en
kicker: Model selection report
contents: Contents
chosen: chosen
term: Term
quoted: “{name}”
comma: ", "
stop: .
and_more: " and {count} more"
omitted: "See decision.json for {count} more."
off_scale: An arrow marks a value off the scale.
family_and_link: "{family}, {link} link"

verdict:
  clear_lead: A clear lead
  clear_lead_unsteady: A clear lead on these data, but not a steady one
  not_separable: Not separable, so the simplest was chosen
  not_separable_tie: Not separable from a rival of the same size, so the better scorer was chosen
  not_separable_by_bic: Not separable, so the best supported was chosen
  not_separable_from_rivals: Not separable from its closest rivals
  only_candidate: One candidate, so there was no contest
  not_shown_better: Not shown to be better than a constant
  held: "Held: the data are suspect, so the model in force is unchanged"
  no_better_than_constant: No better than a constant
  refused: Refused
  outscored: Chosen by the rules, although it is not the best predictor

front:
  response: Response
  data: Data
  no_data: {fits: Models fitted beforehand, spec: Not read}
  rows: Rows
  rows_selected: "{used} used of {read}"
  held_out: "{count} held out"
  rows_refused: "{read} read"
  owner: Owner
  run: Run
  chosen: "Chosen: <b>{name}</b>"
  why: Why this one
  leaders: Leading candidates
  caption:
    lead: <b>The leading candidates, those with the fewest parameters (k) first; further left is better.</b>
    delta: "{criterion} weighs fit against size; its shaded band holds those within {cutoff} of the best."
    not_binding: "{criterion} is shown, but does not decide here."
    cv: >-
      The {loss} ranks the candidates on rows left out of their fits. Lines show how far chance could move it (one
      standard error), and the shading ends that far above the best.
    optimism: A search flatters what it finds, so those models’ scores have been raised to allow for it.
  expect: Error to expect on new data
  checks: {broken: Checks broken, found: Checks with a finding, passed: Checks passed, not_run: Checks not run}
  tried: Candidates tried
  failed: Candidates that failed
  more_findings: "See “Checks and findings” for {count} more."
  to_put_right: What to put right
  refusal: >-
    A comparison made in spite of this would look sound and be wrong, so none is reported. Correct the data or the spec
    and run it again.
  skipped: "{count:other row|other rows} skipped"

goal: {predict: to predict, explain: to explain}
rule:
  only: It is the only candidate that could be scored.
  only_allowed: The others are benchmarks, which are scored and never chosen.
  tie: Among those as simple, it scores best.
  estimator: >-
    No formula model comes within a standard error of the best, and it comes first among the estimators that do.
  both_bands: It is the simplest candidate that stays close to the best on both {criterion} and cross-validation.
  delta: It is the simplest candidate that stays close to the best {criterion}.
  one_se: It is the simplest candidate within one standard error of the best in cross-validation.
  paired_se: It is the simplest candidate that cross-validation, compared fold by fold, cannot separate from the best.
  bic: It has the highest BIC weight, so of these candidates it is the one that the data support most.
  only_estimator: No formula model comes within a standard error of it.
because:
  goal: The goal is {goal}.
  decide_by: The spec names the rule that decides.
  bands_apart: No candidate lies inside both bands, so cross-validation decides.
  criteria_do_not_bind: The assumptions behind AIC and BIC do not hold here, so cross-validation decides.
  no_criteria: No candidate has a likelihood, so cross-validation decides.
  no_cv: Without cross-validation, the criteria decide.
distance:
  level: Its cross-validated {loss} is level with that of the best scorer, “{leader}”.
  behind: Its cross-validated {loss} is {gap} above that of the best scorer, “{leader}”.
  flattered: That score flatters it, because the same rows chose it.
  criterion_best: It has the lowest {criterion}; its predictions were not tested.
  criterion_behind: Its {criterion} is {delta} above that of the best scorer, “{best}”; its predictions were not tested.
  lowest: Its cross-validated {loss} is the lowest of all.
caution:
  held: >-
    <b>The data are suspect.</b> Put them right and run again, or confirm that the change is real. What this page says
    of drivers and of the choice rests on them.
  rivals: A close rival could be better. That the data cannot separate them does not make them equal.
  general: No check raised a warning, but it is only the best of the candidates tried, and only for data like these.
expect:
  ahead: "Its error is for {count:step|steps} ahead, with the earlier values known."
  nested: On rows that took no part in the choice, the {loss} is {value}.
  constant: A constant scores {constant}.
  last_value: Repeating the last value scores {last}.
  held: On {count:held-out row|held-out rows} the {loss} is {value}.
  none: There is no estimate from rows that took no part in the choice. The scores below flatter the winner.
sure:
  stability: Of {count} repeats on half of the data, {share} chose the same model.
  dissent: "{count:other rule|other rules} would choose differently."
  no_rival: Others in the shaded band of the loss trail it on a sharper test, or only add terms to it.

step:
  switch: Criterion
  delta: Delta rule
  one_se: One-SE rule
  paired_se: Paired SE
  bic: BIC
  choice: Choice
decision:
  title: The decision, step by step
  intro: >-
    The rules are set in advance, and the goal is {goal}. Each rule picks a candidate, but they do not
    vote: the last step says which one decides. “Simplest” means the fewest parameters, k.
  estimators: Estimators count as more complex than any formula; among them the lowest loss wins, unless a grid is declared simplest first.
  step: Step
  numbers: What it found
  pick: Its pick
  differs: differs
  switch:
    aic: >-
      There are {n:row|rows} for at most {k:parameter|parameters}, or {ratio} each. That is at least {threshold}, so {name} is
      used.
    aicc: >-
      There are {n:row|rows} for at most {k:parameter|parameters}, or {ratio} each. That is under {threshold}, so {name}, the
      small-sample form, is used.
  delta: >-
    The lowest {criterion} is {value}, of “{best}”. The delta band, less than {cutoff} above it, holds
    {inside:candidate|candidates}. The rule picks the simplest.
  one_se: >-
    The lowest cross-validated loss is {loss}, of “{leader}”, with a standard error of {se}. The one-SE band, up to {limit},
    holds {inside:candidate|candidates}. The rule picks the simplest.
  paired_se: >-
    Inside that band, compared with the leader fold by fold, {inside:candidate is|candidates are} no further behind than
    the gap’s own standard error.
  paired_gap: The simplest is behind by {gap}.
  paired_leader: The simplest is the leader itself.
  paired_level: The simplest scores the same as the leader.
  bic:
    equal: With equal priors, the highest BIC weight is {weight}.
    path: The rule picks the lowest BIC among the models that competed, allowing for any priors.
    stated: With the priors that the spec states, the highest BIC weight is {weight}.
  inside_both: "{count:candidate lies|candidates lie} inside both bands."
  rivals: The data cannot separate it from {count:other|others}.
  no_criteria: "Not applied: no candidate has a likelihood."
  no_cv: "Not applied: there was no cross-validation."
  leading_only: The plots show the leading candidates, not all {count}.
  one_ranked: Only one candidate has a likelihood that can be ranked, so this rule compares nothing.

data:
  title: The data
  from_fits: >-
    This report compares models that were fitted beforehand. Their rows and responses were checked from the fits
    themselves; no table was read, so nothing was cross-validated.
  source: Source
  read_as: Read as
  response:
    number: “{name}”, a number.
    binary: “{name}”, with two values, of which “{event}” is the event.
    two_valued: “{name}”, with two values.
    successes: “{name}”, a count of successes among trials.
  mean: Its mean over all rows used is {mean}.
  event_share: The event makes up {share} of the rows.
  cv: Cross-validation
  repeats: They were drawn {count} times over.
  loss: All candidates share them, and are scored by {loss}.
  none_lost: No row was lost.
  same_rows: Every candidate was fitted and scored on the same {count:row|rows}.
  where_rows_went: Where the rows went
  affected: Rows affected
  read: Read
  held_out: Set aside as the holdout
  used: {selected: Used by every candidate, refused: Left}
  counted_once: A row can be affected more than once. The last column counts it once, under its first cause.
  columns: How each column was read
  column: Column
  plain_columns: "{count} other columns"
  missing: Missing
  notes: Notes
  kind: {number: number, label: labels, date: date}
  levels: "{count:label|labels}"
  header: Headed “{header}” in the source.
  folds: The folds
  fold: Fold {number}
  test_groups: "{count:group|groups} tested"
  caption:
    time: <b>Time runs from left to right.</b> Each dark block is predicted from the grey stretch before it, never from later rows.
    group: <b>Training rows (grey) and test rows (dark) of each fold.</b> No group is on both sides of a fold.
  in_source: In the source
  skipped:
    total: Totals and subtotals
    note: Notes, and facts about the columns
    header: Repeated headers
    empty: Empty rows
    listed: Listed under <code>data.skip_rows</code>
role:
  response: The response.
  exposure: The exposure.
  trials: The number of trials.
  weights: Row weights.
  id: Names each row.
  group: Groups the rows.
  time: Orders the rows.
  fold: Ready-made folds.
lost:
  missing: “{column}” is missing
  not_finite: “{column}” is not a finite number
  lag_start: “{column}” has no earlier value at the start of a series
  lag_gap: “{column}” falls on a gap in time
  zero_weight: “{column}” is zero, so the row carries no weight
  holdout_gap: Left as a gap before the holdout
  others: "{count:other cause|other causes}"
  not_started: The series had not begun, so “{column}” is blank
  closed: “{column}” is a time at which the series is otherwise closed
  repeated_hour: “{column}” lies in the hour that a change of clocks repeats
  outlier: “{column}” is far from every comparable value
  incomplete: “{column}” looks incomplete in the last period
scheme:
  kfold: "{folds} folds of shuffled rows."
  stratified: "{folds} folds of shuffled rows, each with the same mix of responses."
  group: "{folds} folds that keep each group whole."
  time: "{folds} blocks of time, each predicted from earlier rows."
  loo: "{folds} folds, each leaving one row out."
  column: "{folds} ready-made folds from the data."
unit: {rows: rows, groups: whole groups, time: blocks of time}

search:
  subsets: Every allowed subset of the terms was searched.
  forward: A stepwise search added one term at a time.
  backward: A stepwise search dropped one term at a time.
  guided: A guided search chose among the terms.
  path: A penalised model was fitted along its path, and each step competed.
  tuned: An estimator’s settings were searched within ranges.
  both: A stepwise search added or dropped one term at a time.
candidates:
  title: The candidates, and why each lost
  counts: In all, {evaluated:model was|models were} evaluated, {candidates} competed and {cross_validated} were cross-validated.
  all_scored: All {count} candidates were fitted and cross-validated.
  screened: >-
    Cross-validating them all would have passed the budget, so the criteria screened them first; the shortlist holds the
    simplest in the delta band, the BIC pick and the best of each size.
  order: The best {criterion} comes first, and lower is better in every column.
  order_cv: The lowest cross-validated loss comes first.
  path: Only the leading steps of a penalised path are listed.
  shown: The table shows {shown} of the {count} that were scored, every rule’s pick among them; decision.json lists {kept}.
  candidate: Candidate
  delta: Delta
  cv: CV loss ± SE
  chosen: Chosen.
  padding: It only adds useless terms to “{better}”.
  inside: Bold, shaded values lie inside their band.
  bands: >-
    A delta under 2 is not separable from the best, 2 to 4 is weaker but still a rival, 4 to 10 clearly worse, and over
    10 ruled out.
  failed: Candidates that failed
  cause: Why it could not compete
  unknown_importance: "The support for these terms is unknown, because every model with them failed:"
  no_weights: No weights are shown, since weights over the few models on a path would overstate the winner’s support.
  optimism: A search or a grid found it on these same rows, so its loss includes {amount} for that optimism.
  parts: "It averages:"
  more_failed: "{count} more failed."
  evidence: Weight of evidence
  caption:
    weights: >-
      <b>How the support is shared; longer is better.</b> Each kind of weight sums to 100% over all ranked candidates. BIC
      leans further towards small models.
    importance: >-
      <b>The summed Akaike weight of the subsets that hold each term; longer means surer that it has some effect.</b>
      Even a useless term often collects a quarter or more. A term with full support can still matter little to the
      predictions.
    listed_importance: >-
      <b>The summed Akaike weight of the candidates that hold each term; longer means that the better candidates have
      it.</b> A term that is in more of the candidates collects more. One with full support can still matter little to
      the predictions.
  root: The CV loss is the mean squared error, whose square root page one shows.
  separated: It was fitted with Firth’s penalty, and has no criteria.

trust:
  title: How far the choice can be trusted
  nested: >-
    A winner’s own score flatters it, because the same rows chose it. So the whole procedure, search and rules included,
    was repeated in {count} outer folds and scored each time on rows that it had not seen.
  beats: "It beats a constant prediction: its loss is lower by {gain}."
  does_not_beat: <b>These folds do not show it to be better than a constant prediction</b>, over which it gains {gain}.
  no_estimate: >-
    This run made no estimate from rows that took no part in the choice. The chosen model’s own cross-validated score is
    likely to be too good, because the same rows chose it.
  holdout:
    rows: Before anything was learned, {count:row was|rows were} set aside.
    groups: Before anything was learned, whole groups with {count:row|rows} were set aside.
    time: Before anything was learned, the latest times, with {count:row|rows}, were set aside.
  holdout_loss: Scored on them once, the chosen model has a loss of {loss}.
  holdout_constant: A constant has {constant} there.
  lead: Is the lead real?
  confidence: >-
    The {level} model confidence set keeps the candidates that cannot be ruled out as the best predictor. One that
    steadily trails a close neighbour can be ruled out even when its gap to the best is small. Resampling {unit},
    it keeps {members} of the {tested} tested.
  chosen_in: The chosen model is among them.
  chosen_out: <b>The chosen model is not among them.</b>
  best: best
  in_set: in the set
  out_of_set: ruled out
  stability: Would other data give the same choice?
  half_samples: >-
    The choice was repeated on {count} half-samples, drawn as {unit} without replacement, and {share} of them gave the same
    model. Half of the data supports fewer terms than the whole, so these shares lean towards simpler models.
  averaging: Would an average of models do better?
  averaged: The predictions of {count} models that hold {covered} of the Akaike weight were averaged by that weight.
  averaged_path: "The predictions of the {count} leading models that competed were averaged by their Akaike weights."
  shuffles: One shuffle of the rows left the comparison with a constant close, so this was done on {count} shuffles.
  average_better: <b>The average predicts better</b> than the one model, gaining {gain} in the same outer folds.
  average_no_better: The average does not predict clearly better than the one model. In the same outer folds it gains {gain}; a negative gain means that it does worse.
  average_unscored: The average was not scored against the one model.
  average_same: The average predicts the same as the one model.
  is_constant: Its predictions were those of a constant.
  budget: This assessment took {spent} of the {allowed} fits that its budget allows.
  over_budget: This assessment is the smallest that is ever made, and took {spent} fits against a budget of {allowed}.
  caption:
    estimates: <b>Loss with one standard error each way; further left is better.</b> Plan on a figure from unseen rows, not on the model’s own score.
    gaps: >-
      <b>How far each candidate is behind the best in cross-validation, fold by fold; further left is better.</b> Where a
      line reaches zero, the gap is within one standard error.
    models: <b>How often each model was chosen.</b> One long bar means a steady choice.
    terms: <b>How often the model that was chosen held each term.</b> A term can be steady even where the model is not.
series:
  own: The chosen model’s own score
  nested: The whole procedure, on unseen rows
  averaged: An average of models, on unseen rows
  holdout: The chosen model, on the holdout
  last_value: Repeating the last value
  constant: A constant prediction

model:
  title: The chosen model
  name: Name
  formula: Formula
  kind: Kind
  fit: Fit
  likelihood: The log-likelihood is {loglik}, with k = {k}.
  dispersion: The dispersion is {dispersion}.
  refitted: A second fit, by statsmodels, agrees.
  smooths: Curves
  smooths_are: "Effective degrees of freedom, where 1 is a straight line:"
  coefficients: Coefficients
  intervals: Intervals from the holdout
  diagnostics: How well it fits
  caption:
    coefficients: >-
      Their rows also chose the model, so they have no valid intervals or p-values, and may overstate effects.
    standardised: Bars show each estimate per standard deviation of its column, so that sizes compare.
    averaged: Averaged estimates are for comparison only, and count a term as zero in a model that lacks it.
    use_holdout: Set <code>holdout</code> in the spec to get intervals.
    intervals: >-
      <b>The chosen model, refitted on the {count} held-out rows alone. Predictions do not use these estimates.</b> The
      rows took no part in the choice, so the intervals and p-values are valid. An interval that spans zero leaves the
      sign of the effect open.
    serving: <b>The estimates that predictions use,</b> those of “{serving}”, on the scale of its own link.
    deployed: <b>The estimates that predictions use.</b>
    not_in_force: <b>Predictions do not use these estimates,</b> since this fit is not in force.
    without_holdout: >-
      <b>Predictions do not use these estimates,</b> which leave the holdout out. Those in use are in the run’s
      <code>model.json</code>.
    with_holdout: They come from all {count} rows, the holdout included.
  errors:
    robust: The standard errors allow for uneven spread.
    clustered: The standard errors are clustered by group.
    serial: The standard errors allow for correlation over time.
  takeuchi: Takeuchi’s penalty
  takeuchi_is: "{value}, beside k = {k}. The two are close when the model is nearly right, as AIC presumes."
  events: Events per parameter
  events_are: "{value}. With fewer than about 10, the estimates are unsteady."
  inflation: Collinearity
  inflation_is: "The largest variance inflation, which is 1 for a term unrelated to the others:"
  valued: “{name}” {value}
  influence: Influential rows
  influence_is: "The largest Cook’s distances, by position in the data:"
  row: row {row} ({value})
  influence_limit: Above {limit}, a row is worth a look.
  not_in_force: >-
    <b>Predictions come from “{serving}”, the model in force, and not from this run’s fit of the chosen model.</b>
  no_serving_coefficients: This record holds no coefficients of the model in force.
  serving_coefficients: Coefficients of the model in force
  this_fit: This run’s fit of the chosen model
  other_coefficients: Coefficients that are not in use
  with_holdout: Terms left with the holdout
  on_choice_rows: Both are for the rows that chose it, without the holdout.
  separated: The columns fix some rows’ outcomes exactly, so Firth’s penalty keeps the estimates finite.

production:
  title: The model in force
  action:
    first: “{serving}” comes into force.
    keep: <b>“{serving}” stays in force.</b>
    hold: <b>The run is held, and “{serving}” stays in force exactly as it was.</b>
    replace: <b>“{serving}” replaces “{previous}” as the model in force.</b>
  pending: >-
    <b>“{pending}” waits for approval.</b> <code>parsimony approve</code> puts it in force, and
    <code>parsimony reject</code> turns it down.
  test: This run’s pick against the model in force
  gain: Better by
  needed: Must exceed
  standard_errors: "{margin} × SE"
  same_rows: Both models were fitted on this run’s rows and scored on its folds.
  changes: What changed since the last run
  previous: Last run
  unchanged: Unchanged.
  data_changed: Changed. The last run used {before:row|rows}, and this one {now}.
  gone: "These levels of “{column}” are gone:"
  keys_changed: "These keys changed:"
  choice_changed: The rules picked “{before}” then, and “{now}” now.
  new_rows: The previous model on new rows
  basis:
    later: The data hold {count:row|rows} later than any that the previous model in force had seen.
    appended: The data have gained {count:row|rows} since the previous model in force was fitted.
    all: New rows cannot be told from old ones, so all {count} were taken, and the previous model in force may have seen some.
  scored: As it was stored, that model has a loss of {loss} on them.
  expected: The last run said to expect {expected}.
  drift: Drift
  drifted: drifted
  some_drifted: "Since the last run, these columns have drifted:"
  none_drifted: No column has drifted since the last run.
  history: Earlier runs
  run_utc: Run (UTC)
  run:
    first: “{serving}” came into force
    keep: kept “{serving}”
    hold: held, kept “{serving}”
    overruled: picked “{chosen}”, kept “{serving}”
    replace: changed to “{serving}”
    refused: refused
  caption:
    drift: >-
      <b>How far each column’s distribution has moved; shorter is steadier.</b> By custom, an index under 0.1 is small and one
      over 0.25 is large.
    history: >-
      <b>The loss of each run’s pick, this run last; further left is better.</b> Each run has its own data, so a shift can
      come from the data as well as from the model.

level: {refusal: Refusal, warning: Warning, note: Note}
state: {broken: Broken, found: Finding, passed: Passed, not_run: Not run}
checks:
  title: Checks and findings
  findings: Findings, the worst first
  no_findings: No check left a finding.
  all: Every check
  intro: A check that was not run did not apply or was not reached. It has not passed.
check:
  same-rows: Lost rows
  same-response: One response for all
  untransformed-response: Transformed response
  response-leak: Leaks of the response
  common-support: Kinds of likelihood
  not-likelihood: Fits without a likelihood
  post-selection: Intervals after selection
  missing-column: Needed columns
  mixed-column: Text among numbers
  label-looks-missing: Labels such as NA
  similar-labels: Nearly equal labels
  zero-padded: Codes with leading zeros
  totals-row: Rows of totals
  date-serial: Dates read as numbers
  encoding-guessed: Text encoding
  rows-skipped: Skipped lines
  ragged-rows: Fields in each line
  files-differ: Columns across files
  id-as-predictor: Ids as predictors
  duplicate-id: Repeated ids
  duplicate-time: Repeated times
  negative-size: Negative weights or exposure
  data-contract: The data contract
  unusable-data: Readable data
  lost-rows-differ: Lost rows against kept ones
  filled: Filled gaps and pooled labels
  small-sample: Sample size
  duplicate-model: Repeated models
  response-support: Response against family
  too-few-rows: Rows for each model
  separation: Separated outcomes
  perfect-fit: Exact fits
  not-converged: Convergence
  no-candidate: Usable candidates
  cv-failed: Scoring of every fold
  aliased: Redundant columns
  unseen-level: Labels absent from a fold
  separated-fold: Separation within folds
  screened: Screening before CV
  criteria-apart: Comparable likelihoods
  dependent-rows: Independence of rows
  overdispersion: Overdispersion
  benchmark-ahead: Against the benchmarks
  rules-disagree: Agreement of the rules
  useless-term: Padded candidates
  no-better-than-constant: Against a constant
  small-gain: Size of the gain
  no-better-than-last-value: Against last value
  unstable-choice: Steadiness of the choice
  outside-confidence-set: The confidence set
  assessment-incomplete: Gaps in the assessment
  residual-spread: Spread of residuals
  residual-shape: Shape of residuals
  miscalibrated: Calibration
  influential-rows: Influential rows
  collinearity: Collinearity
  few-events: Events per parameter
  misspecified: Form of the model
  keeps-rows: Storing the model
  singular-fit: Estimates on a boundary
  many-levels: Factors with many levels
  rare-reference: Size of reference levels
  series-gaps: Gaps in the series
  short-series: Length of the series
  known-in-advance: Predictors known in advance
  narrow-intervals: Coverage of the intervals
  segment-failed: Separate models under “by”
  refitted: Fits short of their maximum
  biased-segment: Bias within the report’s segments
  kept-term: Terms that must stay

limits:
  title: Limits
  among: The choice is among {count:candidate|candidates}. A better model may never have been proposed.
  ahead: >-
    The model uses lags, and every score here is for predicting {count:step|steps} ahead from actual earlier values. Forecasts
    further ahead will be worse.
  like_these: The scores hold for data like these. They say nothing of another population or of a changed process.
  causes: A term that helps to predict need not be a cause, and a term that was left out may still have an effect.
  no_cv: Nothing was cross-validated, so the ranking rests wholly on the likelihood’s assumptions.
  independent: Rows were taken to be independent. If they belong together in groups or in time, the scores may be too good.
  lost: Some rows had missing or unusable values and were dropped. If they differ from the rest, the model is biased.
  filled: Gaps were filled with a typical value and a flag. The model assumes that values will go missing for the same reasons as before.
  screened: Only a shortlist was cross-validated. A candidate that the criteria screened out might have predicted better.
  stepwise: A stepwise search follows one path, and can miss the best subset.
  se: Folds share their training rows, so standard errors from cross-validation are a guide and not a formal test.

reproduce:
  title: Reproducing this run
  intro: >-
    Every number here comes from <code>decision.json</code>, which is attached to the PDF. Given the run’s folder,
    <code>parsimony verify RUN</code> recomputes the decision and names any difference, and
    <code>parsimony report RUN --out DIR</code> makes this report again.
  fits: >-
    Every number here comes from the run’s record, which is attached to the PDF as <code>decision.json</code>. To reproduce
    it, pass the same fits to <code>compare</code> again.
  flow_run: Prefect flow run
  data_fingerprint: Data fingerprint
  spec_fingerprint: Spec fingerprint
  seed: Seed
  versions: Versions
  spec: Spec
  defaults: Keys at their defaults are left out, and long parts are cut. decision.json has the whole spec.
signoff:
  title: Sign-off
  statement: I have read the report of run {run}, with its findings and limits. For the intended use, “{chosen}” is
  accepted: accepted
  conditions: accepted with conditions
  rejected: not accepted
  name: Name
  signature: Signature
  date: Date
  reviewer: Reviewer
  remarks: Conditions
  held: >-
    I have read the report of run {run}, which is held because its data are suspect. <b>Signing puts no model into
    use:</b> “{serving}” stays in force as it was fitted before this run. I find that
  data_wrong: the data must be put right
  data_right: the change in the data is real

review:
  title: "Appendix: for a model-risk review"
  intro: >-
    This table sets the record beside topics of SR 26-2, the US banking agencies’ guidance on model risk management, and of
    TRIPOD+AI, the reporting guideline for clinical prediction models. It shows where to look. It is not a full checklist,
    and whether either is met is for a person to judge.
  topic: Topic
  here: What this report gives
  yours: What a person must supply
  nothing: Nothing in this run.
  purpose:
    topic: Purpose and use
    asked_by: SR 26-2, TRIPOD+AI
    here: The purpose as the spec states it, on page one.
    yours: The intended use, users and population, and how much depends on the model.
  data:
    topic: Data, sample size and missing values
    asked_by: SR 26-2, TRIPOD+AI
    here: The source, how it was read, and every lost row.
    yours: How the data were collected and defined, and why they are enough and represent the intended use.
  method:
    topic: Development and conceptual soundness
    asked_by: SR 26-2, TRIPOD+AI
    here: The alternatives, the rules and their numbers.
    yours: Why these candidates and predictors make sense in the field, and whether each is known at the time of use.
  specification:
    topic: The model and its limitations
    asked_by: SR 26-2, TRIPOD+AI
    here: The model’s form, its fit and the general limits.
    yours: The limits that matter for this use, and the controls that answer them.
  performance:
    topic: Performance and outcomes analysis
    asked_by: SR 26-2, TRIPOD+AI
    here: Error on unseen rows of the same data.
    yours: A test on outside data or real outcomes, and the error that is acceptable.
  fairness:
    topic: Fairness
    asked_by: TRIPOD+AI
    yours: Performance within the groups of people affected.
  monitoring:
    topic: Ongoing monitoring
    asked_by: SR 26-2
    here: Changes since the last run, drift, and error on new rows.
    yours: A monitoring plan, with thresholds and who acts on them.
  governance:
    topic: Governance and openness
    asked_by: SR 26-2, TRIPOD+AI
    here: The checks, the software versions and the means to reproduce the run.
    yours: Effective challenge and an inventory entry; for a study, ethics, funding, protocol and access to the data.

glossary:
  title: "Appendix: terms"
  k: {term: k, is: "The number of parameters that a model estimates from the data, its spread included where it has one."}
  criteria:
    term: AIC, AICc, BIC
    is: >-
      Scores that reward fit and charge for each parameter; lower is better. Only differences on the same rows mean
      anything. A candidate’s <i>delta</i> is its distance from the best.
  weight:
    term: Akaike weight
    is: A candidate’s share of the support among those compared, worked out from the deltas. BIC weights are the same for BIC.
  cv:
    term: Cross-validation (CV)
    is: The rows are split into <i>folds</i>, and each fold is predicted by a model that was fitted without it.
  loss: {term: Loss, is: How far predictions fall from what happened; lower is better.}
  se: {term: Standard error (SE), is: "How much a figure would vary by chance. It follows the ± sign, and sets how many digits are shown."}
  constant: {term: Constant prediction, is: "The same prediction for every row, with no predictors: a yardstick that any useful model beats."}

criterion: {aic: AIC, aicc: AICc, bic: BIC}
family:
  gaussian: Gaussian
  lognormal: lognormal
  gamma: gamma
  inverse_gaussian: inverse Gaussian
  binomial: binomial
  poisson: Poisson
  negative_binomial: negative binomial
loss:
  squared_error: mean squared error
  absolute_error: mean absolute error
  log_loss: log loss
  brier: Brier score
  poisson_deviance: Poisson deviance
  gamma_deviance: gamma deviance
  auc: 1 − AUC
loss_is:
  squared_error: >-
    Mean squared error is in the response’s units squared. Its square root, the RMSE, counts large misses for more, so
    it exceeds the average miss on the same rows.
  absolute_error: Mean absolute error is the average miss, in the response’s own units.
  log_loss: >-
    Log loss judges predicted probabilities, and punishes confident mistakes most. An even guess scores 0.69 among two
    outcomes, 1.10 among three, and more among more.
  brier: >-
    The Brier score is the mean squared error of predicted probabilities. For a yes-or-no response, a coin toss scores
    0.25.
  poisson_deviance: Poisson deviance suits counts, allowing a larger miss where the expected count is larger.
  gamma_deviance: Gamma deviance judges each miss in proportion to the predicted amount.
  auc: 1 − AUC is how often an event is ranked below a non-event. Guessing scores 0.5.

axis:
  delta: "{criterion} above the best"
  delta_compressed: "{criterion} above the best (compressed above 10)"
  cv: Cross-validated loss
  cv_of: Cross-validated {loss}
  k: Parameters, k
  k_or_estimator: Parameters, k (models without one stand at the right)
  position: Position in the list of candidates
  folds: Rows for training / testing
  weight: Akaike weight
  bic_weight: BIC weight
  importance: Support for the term
  gap: Loss above the best
  chosen_in: Share of half-samples
  estimate: Estimate
  averaged: Averaged
  standardised: Per standard deviation
  low: "{level} from"
  high: "{level} to"
  p_value: p-value
  drift: Population stability index
  rows: Rows
  predicted: Predicted
  observed: Observed
  fitted: Fitted value
  residual: Standardised residual
  normal: Normal quantile
  quantile_residual: Quantile residual
  holdout_estimate: On the holdout
key:
  others: others
  delta_band: delta band
  one_se_band: one-SE band
  beyond: off the scale
  observed: observed, in bins
plot:
  criteria: <b>The criterion against complexity; lower is better.</b> The band holds those that the criterion cannot separate.
  losses: <b>Cross-validated loss against complexity; lower is better.</b> Any lines span one standard error each way.
  curves: <b>Fitted curves, the chosen model’s first and boldest.</b> A good curve follows the points without chasing each one.
  calibration: <b>Observed against predicted, in bins of rows.</b> Points near the diagonal are good.
  residuals: <b>Mean and spread of the residuals, in bins of rows.</b> Points near zero with lines of even length are good.
  quantiles: <b>The shape of the residuals against what the family expects.</b> Points near the diagonal are good.
