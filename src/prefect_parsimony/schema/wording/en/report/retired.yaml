# The report no longer uses these. Earlier manuals offered them to users' templates, which may.
checks.findings: Findings, the worst first
checks.no_findings: No check left a finding.
checks.all: Every check
checks.intro: A check that was not run did not apply or was not reached. It has not passed.
state.broken: Broken
state.found: Finding
state.passed: Passed
state.not_run: Not run
limits.screened: >-
  Only a shortlist was cross-validated. A candidate that the criteria screened out might have predicted better.
decision.leading_only: The plots show the leading candidates, not all {count}.
runner_up.title: The chosen model beside the runner-up
runner_up.chosen: Chosen
runner_up.other: Runner-up
runner_up.only: Only it has
runner_up.shared: Both have
runner_up.none: No term
runner_up.why: Why it lost
data.read_as: Read as
data.columns: How each column was read
data.plain_columns: "{count} other columns"
data.missing: Missing
data.kind.number: number
data.kind.label: labels
data.kind.date: date
data.folds: The folds
data.fold: Fold {number}
data.test_groups: "{count:group|groups} tested"
data.caption.time: >-
  <b>Time runs from left to right.</b> Each dark block is predicted from the grey stretch before it, never from later
  rows.
data.caption.group: <b>Training rows (grey) and test rows (dark) of each fold.</b> No group is on both sides of a fold.
candidates.all_scored: All {count} candidates were fitted and cross-validated.
candidates.order: The best {criterion} comes first, and lower is better in every column.
candidates.order_cv: The lowest cross-validated loss comes first.
candidates.path: Only the leading steps of a penalised path are listed.
candidates.shown: >-
  The table shows {shown} of the {count} that were scored, every rule’s pick among them; decision.json lists {kept}.
candidates.inside: Bold, shaded values lie inside their band.
candidates.no_weights: >-
  No weights are shown, since weights over the few models on a path would overstate the winner’s support.
candidates.optimism: A search or a grid found it on these same rows, so its loss includes {amount} for that optimism.
candidates.evidence: Weight of evidence
candidates.caption.weights: >-
  <b>How the support is shared; longer is better.</b> Each kind of weight sums to 100% over all ranked candidates. BIC
  leans further towards small models.
candidates.caption.importance: >-
  <b>The summed Akaike weight of the subsets that hold each term; longer means surer that it has some effect.</b> Even a
  useless term often collects a quarter or more. A term with full support can still matter little to the predictions.
candidates.caption.listed_importance: >-
  <b>The summed Akaike weight of the candidates that hold each term; longer means that the better candidates have
  it.</b> A term that is in more of the candidates collects more. One with full support can still matter little to the
  predictions.
trust.nested: >-
  A winner’s own score flatters it, because the same rows chose it. So the whole procedure, search and rules included,
  was repeated in {count} outer folds and scored each time on rows that it had not seen.
trust.no_estimate: >-
  This run made no estimate from rows that took no part in the choice. The chosen model’s own cross-validated score is
  likely to be too good, because the same rows chose it.
trust.lead: Is the lead real?
trust.confidence: >-
  The {level} model confidence set keeps the candidates that cannot be ruled out as the best predictor. One that
  steadily trails a close neighbour can be ruled out even when its gap to the best is small. Resampling {unit}, it keeps
  {members} of the {tested} tested.
trust.best: best
trust.in_set: in the set
trust.out_of_set: ruled out
trust.stability: Would other data give the same choice?
trust.half_samples: >-
  The choice was repeated on {count} half-samples, drawn as {unit} without replacement, and {share} of them gave the
  same model. Half of the data supports fewer terms than the whole, so these shares lean towards simpler models.
trust.averaging: Would an average of models do better?
trust.averaged: The predictions of {count} models that hold {covered} of the Akaike weight were averaged by that weight.
trust.averaged_path: The predictions of the {count} leading models that competed were averaged by their Akaike weights.
trust.shuffles: One shuffle of the rows left the comparison with a constant close, so this was done on {count} shuffles.
trust.average_better: <b>The average predicts better</b> than the one model, gaining {gain} in the same outer folds.
trust.average_no_better: >-
  The average does not predict clearly better than the one model. In the same outer folds it gains {gain}; a negative
  gain means that it does worse.
trust.average_unscored: The average was not scored against the one model.
trust.average_same: The average predicts the same as the one model.
trust.budget: This assessment took {spent} of the {allowed} fits that its budget allows.
trust.over_budget: >-
  This assessment is the smallest that is ever made, and took {spent} fits against a budget of {allowed}.
trust.caption.estimates: >-
  <b>Loss with one standard error each way; further left is better.</b> Plan on a figure from unseen rows, not on the
  model’s own score.
trust.caption.gaps: >-
  <b>How far each candidate is behind the best in cross-validation, fold by fold; further left is better.</b> Where a
  line reaches zero, the gap is within one standard error.
trust.caption.models: <b>How often each model was chosen.</b> One long bar means a steady choice.
trust.caption.terms: >-
  <b>How often the model that was chosen held each term.</b> A term can be steady even where the model is not.
unit.rows: rows
unit.groups: whole groups
unit.time: blocks of time
axis.folds: Rows for training / testing
axis.weight: Akaike weight
axis.bic_weight: BIC weight
axis.importance: Support for the term
axis.gap: Loss above the best
axis.chosen_in: Share of half-samples
axis.averaged: Averaged
axis.rise: Rise in loss
axis.driver_share: Share
series.own: The chosen model’s own score
series.nested: The whole procedure, on unseen rows
series.averaged: An average of models, on unseen rows
series.holdout: The chosen model, on the holdout
series.last_value: Repeating the last value
quality.rare_miss: >-
  The {low_share} that it rates lowest have {bottom} times the average. For one row it misses by {miss} on average.
distance.relative: Its cross-validated {loss} is {gap} above that of the best scorer, “{leader}”.
distance.lowest_after_optimism: >-
  Its cross-validated {loss} is the lowest once the scores of “{other}” and any like it are raised, because a search on
  the same rows flatters what it finds.
model.caption.unselected: <b>The estimates of the only candidate.</b>
index.from_run: From the run
index.as_of: With any later approvals and rollbacks, those of the run
distance.leader: Its cross-validated {loss}, {own}, is the lowest of all.
distance.leader_constant: >-
  Its cross-validated {loss}, {own}, is the lowest of all; a constant prediction scores {constant}.
distance.level_constant: >-
  Its cross-validated {loss}, {own}, equals that of the best scorer, “{leader}”; a constant prediction scores
  {constant}.
distance.behind_constant: >-
  Its cross-validated {loss}, {own}, is {gap} above that of the best scorer, “{leader}”; a constant prediction scores
  {constant}.
distance.optimism: For the contest, {amount} was added to that loss, because a search found the model on the same rows.
effects.caption.expected: The rises are those that the model itself expects.
effects.caption.importance: >-
  <b>Permutation importance: how much the {loss} rises when a column is shuffled; longer means more needed.</b> Columns
  that carry the same information can each look larger or smaller than they would alone.
effects.out_of_fold: They come from rows that were left out of the fit.
effects.one: The model predicts from “{name}” alone.
effects.importance: How much each column matters
accuracy.bands: Actual against expected
measure.wrong.is: If a chance above 50% is called an event.
model.name: Name
model.formula: Formula
model.kind: Kind
model.fit: Fit
model.refitted: A second fit, by statsmodels, agrees.
model.smooths: Curves
model.coefficients: Coefficients
model.intervals: Intervals from the holdout
model.diagnostics: How well it fits
model.caption.averaged: Averaged estimates are for comparison only, and count a term as zero in a model that lacks it.
model.caption.intervals: >-
  <b>The chosen model, refitted on the {count} held-out rows alone. Predictions do not use these estimates.</b> The rows
  took no part in the choice, so the intervals and p-values are valid. An interval that spans zero leaves the sign of
  the effect open.
model.caption.unconditional: >-
  Their standard errors are unconditional, so they allow for doubt about the model, but they are only approximate.
model.caption.plain_intervals: >-
  <b>The spec has one candidate, so nothing was selected and these intervals are valid,</b> unless the model was itself
  picked after looking at these rows. An interval that spans zero leaves the sign of the effect open.
model.takeuchi: Takeuchi’s penalty
model.takeuchi_is: "{value}, beside k = {k}. The two are close when the model is nearly right, as AIC presumes."
model.events: Events per parameter
model.events_are: "{value}. With fewer than about 10, the estimates are unsteady."
model.inflation: Collinearity
model.inflation_is: "The largest variance inflation, which is 1 for a term unrelated to the others:"
model.influence: Influential rows
model.influence_is: "The largest Cook’s distances, by position in the data:"
model.row: row {row} ({value})
model.influence_limit: Above {limit}, a row is worth a look.
model.plain_intervals: Intervals
held.label: Held
front.caption.lambda: A larger lambda shrinks a model’s effects more.
front.expect: Error to expect on new data
front.checks.broken: Checks broken
front.checks.found: Checks with a finding
front.checks.passed: Checks passed
front.checks.not_run: Checks not run
front.tried: Candidates tried
front.failed: Candidates that failed
front.family: ({family} model)
front.finalists: Finalists
caution.general: >-
  No check raised a warning, but it is only the best of the candidates tried, and only for data like these.
caution.like_these: The figures hold only for data like these.
caution.steady_terms: Still, {count:term was|terms were} kept in at least 80% of the repeats.
sure.stability: Of {count} repeats on half of the data, {share} chose the same model.
