# The sections on how the model was chosen.

# The decision
decision.title: The decision, step by step
decision.intro: >-
  The rules are set in advance, and the goal is {goal}. Each rule picks a candidate, but they do not vote: the last step
  says which one decides. “Simplest” means the fewest parameters, k.
decision.no_contest: Only one candidate could be chosen, so the rules have nothing to compare.
decision.estimators: >-
  Estimators count as more complex than any formula; among them the lowest loss wins, unless a grid is declared simplest
  first.
decision.step: Step
decision.numbers: What it found
decision.pick: Its pick
decision.the_chosen: the chosen model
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
decision.one_ranked: Only one candidate has a likelihood that can be ranked, so this rule compares nothing.
decision.quasi: Each likelihood is divided by one dispersion, {dispersion}, which is that of the largest candidate.
decision.start_up: The likelihood leaves out the first {count:row|rows}, from which the series starts.
decision.counts_events: A Cox model counts only the rows with an event.
step.switch: Criterion
step.delta: Delta rule
step.one_se: One-SE rule
step.paired_se: Paired SE
step.bic: BIC
step.choice: Choice

# The data
data.title: The data
data.from_fits: >-
  This report compares models that were fitted beforehand. Their rows and responses were checked from the fits
  themselves; no table was read, so nothing was cross-validated.
data.source: Source
data.read_as.date: Dates
data.read_as.label: Labels
data.read_as.number: Numbers
data.response.number: “{name}”, a number.
data.response.binary: “{name}”, with two values, of which “{event}” is the event.
data.response.two_valued: “{name}”, with two values.
data.response.successes: “{name}”, a count of successes among trials.
data.response.classes: “{name}”, one of several classes.
data.mean: Its mean over all rows used is {mean}.
data.event_share: The event makes up {share} of the rows.
data.cv: Cross-validation
data.repeats: They were drawn {count} times over.
data.tested_times: They run from {first} to {last}.
data.loss: All candidates share them, and are scored by {loss}.
data.none_lost: No row was lost.
data.apart: The holdout has {count:row|rows}.
data.same_rows: Every candidate was fitted and scored on the same {count:row|rows}.
data.where_rows_went: Where the rows went
data.affected: Rows affected
data.read: Read
data.held_out: Set aside as the holdout
data.spare: Kept for the final fit
data.spare_rows: The final fit has {count:more row|more rows}.
data.used.selected: Used by every candidate
data.used.refused: Left
data.counted_once: A row can be affected more than once. The last column counts it once, under its first cause.
data.column: Column
data.notes: Notes
data.levels: "{count:label|labels}"
data.gaps: "{count} missing"
data.header: Headed “{header}” in the source.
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
candidates.leading: The table shows {shown} of {count} candidates, and decision.json has more.
candidates.counts: >-
  In all, {evaluated:model was|models were} evaluated, {candidates} competed and {cross_validated} were cross-validated.
candidates.screened: >-
  The criteria screened the candidates, and only a shortlist was cross-validated. One that they left out might have
  predicted better.
candidates.candidate: Candidate
candidates.delta: Delta
candidates.weight: Akaike weight
candidates.cv: CV loss ± SE
candidates.chosen: Chosen.
candidates.adds: It adds {added}.
candidates.lacks: It lacks {lacking}.
candidates.swaps: It has {added} in place of {lacking}.
candidates.lower: Lower scores are better, and shaded ones lie inside their band.
candidates.support: "The summed Akaike weight of the models that hold each term:"
candidates.support_is: Even a useless term often collects a quarter, and more if it is in more of the candidates.
candidates.padding: It only adds useless terms to “{better}”.
candidates.bands: >-
  A delta under 2 is not separable from the best, 2 to 4 is weaker but still a rival, 4 to 10 clearly worse, and over 10
  ruled out.
candidates.failed: Candidates that failed
candidates.cause: Why it could not compete
candidates.unknown_importance: "The support for these terms is unknown, because every model with them failed:"
candidates.parts: "It averages:"
candidates.is_part: It is a part of the chosen average.
candidates.more_failed: "{count} more failed."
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
trust.set: >-
  Of {tested} candidates tested, {members} cannot be ruled out as the best predictor (the {level} model confidence set).
trust.halves: Of {count} repeats of the choice on half of the data, {share} gave this very model.
trust.columns: >-
  Of the model’s {count} columns, {steady} stayed in most of {samples} repeats of the choice on half of the data. Half
  of the data supports fewer columns than the whole.
trust.few_halves: This job is too costly to repeat often enough to say how steady the choice is.
trust.average_ahead: >-
  <b>An average of {count} models by Akaike weight predicts better,</b> gaining {gain} on unseen rows.
trust.beats: "It beats a constant prediction: its loss is lower by {gain}."
trust.does_not_beat: >-
  <b>These folds do not show it to be better than a constant prediction</b>, over which it gains {gain}.
trust.holdout.rows: Before anything was learned, {count:row was|rows were} set aside.
trust.holdout.groups: Before anything was learned, whole groups with {count:row|rows} were set aside.
trust.holdout.time: Before anything was learned, the latest times, with {count:row|rows}, were set aside.
trust.holdout_loss: Scored on them once, the chosen model has a loss of {loss}.
trust.holdout_constant: A constant has {constant} there.
trust.chosen_in: The chosen model is among them.
trust.chosen_out: <b>The chosen model is not among them.</b>
trust.is_constant: Its predictions were those of a constant.
