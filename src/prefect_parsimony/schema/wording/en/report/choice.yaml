# The sections on how the model was chosen.

# The decision
decision.title: The decision, step by step
decision.intro: >-
  The rules are set in advance, and the goal is {goal}. Each rule picks a candidate, but they do not vote: the last step
  says which one decides. “Simplest” means the fewest parameters, k.
decision.estimators: >-
  Estimators count as more complex than any formula; among them the lowest loss wins, unless a grid is declared simplest
  first.
decision.step: Step
decision.numbers: What it found
decision.pick: Its pick
decision.differs: differs
decision.switch.aic: >-
  There are {n:row|rows} for at most {k:parameter|parameters}, or {ratio} each. That is at least {threshold}, so {name}
  is used.
decision.switch.aicc: >-
  There are {n:row|rows} for at most {k:parameter|parameters}, or {ratio} each. That is under {threshold}, so {name},
  the small-sample form, is used.
decision.delta: >-
  The lowest {criterion} is {value}, of “{best}”. The delta band, less than {cutoff} above it, holds
  {inside:candidate|candidates}. The rule picks the simplest.
decision.one_se: >-
  The lowest cross-validated loss is {loss}, of “{leader}”, with a standard error of {se}. The one-SE band, up to
  {limit}, holds {inside:candidate|candidates}. The rule picks the simplest.
decision.paired_se: >-
  Inside that band, compared with the leader fold by fold, {inside:candidate is|candidates are} no further behind than
  the gap’s own standard error.
decision.paired_gap: The simplest is behind by {gap}.
decision.paired_leader: The simplest is the leader itself.
decision.paired_level: The simplest scores the same as the leader.
decision.bic.equal: With equal priors, the highest BIC weight is {weight}.
decision.bic.path: The rule picks the lowest BIC among the models that competed, allowing for any priors.
decision.bic.stated: With the priors that the spec states, the highest BIC weight is {weight}.
decision.inside_both: "{count:candidate lies|candidates lie} inside both bands."
decision.rivals: The data cannot separate it from {count:other|others}.
decision.no_criteria: "Not applied: no candidate has a likelihood."
decision.no_cv: "Not applied: there was no cross-validation."
decision.leading_only: The plots show the leading candidates, not all {count}.
decision.one_ranked: Only one candidate has a likelihood that can be ranked, so this rule compares nothing.
decision.quasi: Each likelihood is divided by one dispersion, {dispersion}, which is that of the largest candidate.
decision.start_up: The likelihood leaves out the first {count:row|rows}, from which the series starts.
step.switch: Criterion
step.delta: Delta rule
step.one_se: One-SE rule
step.paired_se: Paired SE
step.bic: BIC
step.choice: Choice
runner_up.title: The chosen model beside the runner-up
runner_up.chosen: Chosen
runner_up.other: Runner-up
runner_up.only: Only it has
runner_up.shared: Both have
runner_up.none: No term
runner_up.why: Why it lost

# The data
data.title: The data
data.from_fits: >-
  This report compares models that were fitted beforehand. Their rows and responses were checked from the fits
  themselves; no table was read, so nothing was cross-validated.
data.source: Source
data.read_as: Read as
data.response.number: “{name}”, a number.
data.response.binary: “{name}”, with two values, of which “{event}” is the event.
data.response.two_valued: “{name}”, with two values.
data.response.successes: “{name}”, a count of successes among trials.
data.response.classes: “{name}”, one of several classes.
data.mean: Its mean over all rows used is {mean}.
data.event_share: The event makes up {share} of the rows.
data.cv: Cross-validation
data.repeats: They were drawn {count} times over.
data.loss: All candidates share them, and are scored by {loss}.
data.none_lost: No row was lost.
data.same_rows: Every candidate was fitted and scored on the same {count:row|rows}.
data.where_rows_went: Where the rows went
data.affected: Rows affected
data.read: Read
data.held_out: Set aside as the holdout
data.used.selected: Used by every candidate
data.used.refused: Left
data.counted_once: A row can be affected more than once. The last column counts it once, under its first cause.
data.columns: How each column was read
data.column: Column
data.plain_columns: "{count} other columns"
data.missing: Missing
data.notes: Notes
data.kind.number: number
data.kind.label: labels
data.kind.date: date
data.levels: "{count:label|labels}"
data.header: Headed “{header}” in the source.
data.folds: The folds
data.fold: Fold {number}
data.test_groups: "{count:group|groups} tested"
data.caption.time: >-
  <b>Time runs from left to right.</b> Each dark block is predicted from the grey stretch before it, never from later
  rows.
data.caption.group: <b>Training rows (grey) and test rows (dark) of each fold.</b> No group is on both sides of a fold.
data.in_source: In the source
data.skipped.total: Totals and subtotals
data.skipped.note: Notes, and facts about the columns
data.skipped.header: Repeated headers
data.skipped.empty: Empty rows
data.skipped.listed: Listed under <code>data.skip_rows</code>
data.ordered: They are in order.
role.response: The response.
role.exposure: The exposure.
role.trials: The number of trials.
role.weights: Row weights.
role.id: Names each row.
role.group: Groups the rows.
role.time: Orders the rows.
role.fold: Ready-made folds.
lost.missing: “{column}” is missing
lost.not_finite: “{column}” is not a finite number
lost.lag_start: “{column}” has no earlier value at the start of a series
lost.lag_gap: “{column}” falls on a gap in time
lost.zero_weight: “{column}” is zero, so the row carries no weight
lost.holdout_gap: Left as a gap before the holdout
lost.others: "{count:other cause|other causes}"
lost.not_started: The series had not begun, so “{column}” is blank
lost.closed: “{column}” is a time at which the series is otherwise closed
lost.repeated_hour: “{column}” lies in the hour that a change of clocks repeats
lost.outlier: “{column}” is far from every comparable value
lost.incomplete: “{column}” looks incomplete in the last period
lost.awaited: The latest rows, whose “{column}” has not come yet
lost.future: Times after the last value of “{column}”, kept for the forecast
scheme.kfold: "{folds} folds of shuffled rows."
scheme.stratified: "{folds} folds of shuffled rows, each with the same mix of responses."
scheme.group: "{folds} folds that keep each group whole."
scheme.time: "{folds} blocks of time, each predicted from earlier rows."
scheme.loo: "{folds} folds, each leaving one row out."
scheme.column: "{folds} ready-made folds from the data."

# The candidates
candidates.title: The candidates, and why each lost
candidates.counts: >-
  In all, {evaluated:model was|models were} evaluated, {candidates} competed and {cross_validated} were cross-validated.
candidates.all_scored: All {count} candidates were fitted and cross-validated.
candidates.screened: >-
  Cross-validating them all would have passed the budget, so the criteria screened them first; the shortlist holds the
  simplest in the delta band, the BIC pick and the best of each size.
candidates.order: The best {criterion} comes first, and lower is better in every column.
candidates.order_cv: The lowest cross-validated loss comes first.
candidates.path: Only the leading steps of a penalised path are listed.
candidates.shown: >-
  The table shows {shown} of the {count} that were scored, every rule’s pick among them; decision.json lists {kept}.
candidates.candidate: Candidate
candidates.delta: Delta
candidates.cv: CV loss ± SE
candidates.chosen: Chosen.
candidates.padding: It only adds useless terms to “{better}”.
candidates.inside: Bold, shaded values lie inside their band.
candidates.bands: >-
  A delta under 2 is not separable from the best, 2 to 4 is weaker but still a rival, 4 to 10 clearly worse, and over 10
  ruled out.
candidates.failed: Candidates that failed
candidates.cause: Why it could not compete
candidates.unknown_importance: "The support for these terms is unknown, because every model with them failed:"
candidates.no_weights: >-
  No weights are shown, since weights over the few models on a path would overstate the winner’s support.
candidates.optimism: A search or a grid found it on these same rows, so its loss includes {amount} for that optimism.
candidates.parts: "It averages:"
candidates.more_failed: "{count} more failed."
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
candidates.root: The CV loss is the mean squared error, whose square root page one shows.
candidates.separated: It was fitted with Firth’s penalty, and has no criteria.
candidates.apart: A likelihood of another kind does not rank with these, so its criteria are left blank.
search.subsets: Every allowed subset of the terms was searched.
search.forward: A stepwise search added one term at a time.
search.backward: A stepwise search dropped one term at a time.
search.guided: A guided search chose among the terms.
search.path: A penalised model was fitted along its path, and each step competed.
search.tuned: An estimator’s settings were searched within ranges.
search.both: A stepwise search added or dropped one term at a time.

# How far to trust the choice
trust.title: How far the choice can be trusted
trust.nested: >-
  A winner’s own score flatters it, because the same rows chose it. So the whole procedure, search and rules included,
  was repeated in {count} outer folds and scored each time on rows that it had not seen.
trust.one_split: >-
  A winner’s own score flatters it, because the same rows chose it. So the whole procedure, search and rules included,
  was repeated without one fold and scored on that fold. The table is large enough for one such split.
trust.beats: "It beats a constant prediction: its loss is lower by {gain}."
trust.does_not_beat: >-
  <b>These folds do not show it to be better than a constant prediction</b>, over which it gains {gain}.
trust.no_estimate: >-
  This run made no estimate from rows that took no part in the choice. The chosen model’s own cross-validated score is
  likely to be too good, because the same rows chose it.
trust.holdout.rows: Before anything was learned, {count:row was|rows were} set aside.
trust.holdout.groups: Before anything was learned, whole groups with {count:row|rows} were set aside.
trust.holdout.time: Before anything was learned, the latest times, with {count:row|rows}, were set aside.
trust.holdout_loss: Scored on them once, the chosen model has a loss of {loss}.
trust.holdout_constant: A constant has {constant} there.
trust.lead: Is the lead real?
trust.confidence: >-
  The {level} model confidence set keeps the candidates that cannot be ruled out as the best predictor. One that
  steadily trails a close neighbour can be ruled out even when its gap to the best is small. Resampling {unit}, it keeps
  {members} of the {tested} tested.
trust.chosen_in: The chosen model is among them.
trust.chosen_out: <b>The chosen model is not among them.</b>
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
trust.is_constant: Its predictions were those of a constant.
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
