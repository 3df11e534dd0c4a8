# The model in force, and the pages that cover several runs or segments.

# The section on production
production.title: The model in force
production.action.first: “{serving}” comes into force.
production.action.keep: <b>“{serving}” stays in force.</b>
production.action.hold: <b>The run is held, and “{serving}” stays in force exactly as it was.</b>
production.action.replace: <b>“{serving}” replaces “{previous}” as the model in force.</b>
production.pending: >-
  <b>“{pending}” waits for approval.</b> <code>parsimony approve</code> puts it in force, and <code>parsimony
  reject</code> turns it down.
production.test: This run’s pick against the model in force
production.gain: Better by
production.needed: Must exceed
production.standard_errors: "{margin} × SE"
production.same_rows: Both models were fitted on this run’s rows and scored on its folds.
production.changes: What changed since the last run
production.previous: Last run
production.unchanged: Unchanged.
production.data_changed: Changed. The last run used {before:row|rows}, and this one {now}.
production.gone: "These levels of “{column}” are gone:"
production.keys_changed: "These keys changed:"
production.choice_changed: The rules picked “{before}” then, and “{now}” now.
production.new_rows: The previous model on new rows
production.basis.later: The data hold {count:row|rows} later than any that the previous model in force had seen.
production.basis.appended: The data have gained {count:row|rows} since the previous model in force was fitted.
production.basis.all: >-
  New rows cannot be told from old ones, so all {count} were taken, and the previous model in force may have seen some.
production.scored: As it was stored, that model has a loss of {loss} on them.
production.expected: The last run said to expect {expected}.
production.drift: Drift
production.drifted: drifted
production.some_drifted: "Since the last run, these columns have drifted:"
production.none_drifted: No column has drifted since the last run.
production.history: Earlier runs
production.run_utc: Run (UTC)
production.run.first: “{serving}” came into force
production.run.keep: kept “{serving}”
production.run.hold: held, kept “{serving}”
production.run.overruled: picked “{chosen}”, kept “{serving}”
production.run.replace: changed to “{serving}”
production.run.refused: refused
production.caption.drift: >-
  <b>How far each column’s distribution has moved; shorter is steadier.</b> By custom, an index under 0.1 is small and
  one over 0.25 is large.
production.caption.history: >-
  <b>The loss of each run’s pick, this run last; further left is better.</b> Each run has its own data, so a shift can
  come from the data as well as from the model.
production.refit_pending: >-
  <b>Its refit on this run’s data waits for approval.</b> <code>parsimony approve</code> puts that in force, and
  <code>parsimony reject</code> turns it down.
production.outcome: As it was stored, that model {outcome}.
versions.serving: Version in force
versions.pending: Version that waits
versions.previous: Version before this run
versions.override: Since the run is held, approving it takes <code>--override-hold</code>.
versions.none: >-
  <b>No model is in force.</b> Nothing fitted in this run is in use, and signing this report puts nothing into use.
versions.none_headline: "Held: the data are suspect, so no model comes into force"
versions.none_signed: >-
  I have read the report of run {run}, which is held because its data are suspect. <b>Signing puts no model into
  use.</b>
held.in_force: >-
  <b>In force: “{serving}”, as it was fitted before this run.</b> Nothing fitted in this run is in use, and signing this
  report puts nothing into use.
held.section: <b>The run is held.</b> This section describes a fit to the suspect data, and not the model in force.
held.loss: On {count:row|rows} of these data, the model in force {outcome}.
held.scattered: Up to {count:row is|rows are} new or changed. At best, the model in force {outcome}.
held.restated: >-
  The values of earlier rows have changed. On {count:row|rows} that are not new, the model in force now {outcome}.
held.check: Check the response’s coding and the columns’ units.
outcome.squared_error: misses “{name}” by {loss} (root mean square), where a miss of {expected} was expected
outcome.absolute_error: misses “{name}” by {loss} on average, where a miss of {expected} was expected
outcome.other: has an error score ({measure}) of {loss}, where {expected} was expected and lower is better

# The index pages
index.kicker: History
index.all_specs: All specs
index.spec: Spec
index.in_force: Model in force
index.no_model: No model
index.segment_models: "{count:model|models}, by {by}"
index.version: Version
index.its_report: Report of its run
index.rolled_back: A rollback put it back, so the next model waits for approval.
index.colon: ": "
index.latest: "Latest run:"
index.latest_run: Latest run (UTC)
index.state.selected: Selected
index.state.waiting: Waits for approval
index.state.partial: Some failed
index.state.held: Held
index.state.refused: Refused
index.state.rollback: Rollback
index.waiting: Waiting for an answer
index.count_waiting: "{count:model waits|models wait} for an answer"
index.held: Held.
index.waits: “{model}”, version <code>{version}</code>, waits for approval.
index.override: Approve it only if the change in the data is real.
index.all_but_held: (An approval of all leaves the held ones waiting.)
index.read: Read the report.
index.answer_all: "To answer for all {count} segments that wait:"
index.over_time: Over time
index.error: Model in force, on new rows
index.drift: Drift
index.measure.rmse: Root mean square miss
index.measure.ratio: Median ratio to the baseline
index.on_new_rows: "{measure}, expected and found"
index.higher: higher
index.lower: lower
index.caption.error: >-
  What to expect in “{name}” of the model that each run left in force, by the measure of the report’s first page;
  {better} is better.
index.caption.on_new_rows: >-
  The solid line is what was expected of the model in force before each run, and the dashed line what it scored on that
  run’s new rows; lower is better.
index.caption.beyond: "Triangles mark held or undone runs that lie off the scale:"
index.caption.ratio: >-
  The median segment’s error as a share of its baseline’s, over the segments whose chosen model came into force with the
  run; lower is better.
index.caption.drift: The largest population stability index of any column against the run before; lower is steadier.
index.caption.drifted: The share of segments in which a column drifted; lower is steadier.
index.caption.folder: >-
  Each model in force is measured as on the first page of its report, and drift is the largest population stability
  index. Under <code>by</code> they are the median segment’s ratio to its baseline, and the share of segments that
  drifted. The lines show up to 24 runs, and a triangle marks a held or undone run that lies off the scale.
index.runs: Runs
index.time: Time (UTC)
index.outcome: Outcome
index.what: What happened
index.rows: Rows
index.report: Report
index.action.none: No model came into force.
index.action.first: “{model}” came into force.
index.action.keep: “{model}” was refitted.
index.action.hold: The earlier fit of “{model}” stayed in force.
index.action.replace: Changed to “{model}”.
index.proposed: “{model}” was proposed.
index.refit_proposed: A refit on this run’s data was proposed.
index.tally: "{selected} of {total} segments have a choice; {replaced} changed, {held} held, {failed} failed."
index.drifted: "Drifted: {columns}"
index.approved: "Approved by {by}: {reason}"
index.rejected: "Rejected by {by}: {reason}"
index.for_segments: ({count:segment|segments})
index.model_back: "{by} put back “{model}”, version <code>{version}</code>: {reason}"
index.segments_back: "{by} put back the earlier models of {count:segment|segments}: {reason}"
index.earlier: Earlier reports
index.unreadable: Its history cannot be read. <code>parsimony history</code> says why.
index.footer: >-
  Each run, ruling and rollback renews this page. <code>parsimony index</code> makes it again from the run folders.

# The summary of a run under `by`
by.kicker: Model selection by segment
by.run: Run
by.response: Response
by.column: By
by.data: Data
by.rows: Rows
by.rows_used: "{used} used of {read}"
by.owner: Owner
by.headline: A model was chosen for {count} of {total:segment|segments}
by.commonest: The commonest choice is <b>{name}</b>, in {count:segment|segments}.
by.median: The median segment’s error is {share} of its baseline’s.
by.refused: Every segment failed, so the run is refused and changes nothing.
by.held: "{count:segment is|segments are} held"
by.held_means: "Their data are suspect, so their models in force are unchanged:"
by.tile.no_better: no better than the baseline
by.tile.failed: failed
by.tile.absent: gone from the data
by.tile.held: held
by.tile.pending: waiting for approval
by.tile.replaced: changed their model
by.choices: Who chose what
by.model: Model chosen
by.segments: Segments
by.median_ratio: Median ratio to baseline
by.more_models: Other segments chose {count:further model|further models}.
by.spread: Error against the baseline
by.spread_caption: >-
  <b>Segments by their error as a share of their baseline’s; further left is better, and from 1.0 the model is no
  help.</b> The baseline is the best that was scored of a constant, the last value and the last season.
by.flattered: These errors flatter the models, because the same rows chose them.
by.findings: Findings
by.waiting: Held, or waiting for approval
by.waiting_intro: >-
  This is how things stood when the run ended. Read a segment’s own report, then put its new model in force or turn it
  down. <code>--all</code> answers for every segment that waits, but approving a held one takes
  <code>--override-hold</code>.
by.in_force: In force
by.waits: Waiting
by.why: Why
by.needs_approval: The spec requires approval, or a rollback put the model in force back.
by.failed: Without a new model
by.failed_intro: A segment that fails stops no other, and keeps any earlier model. Row numbers count within the segment.
by.absent: It is no longer in the data.
by.no_model: No model
by.weak: No better than the baseline
by.weak_intro: >-
  These models were not shown to predict better than their baselines, though some score a little lower. The worst come
  first.
by.error: Error
by.baseline: Baseline
by.ratio: Ratio
by.drifted: "Columns drifted in {count:segment|segments}:"
by.warnings_intro: These checks raised a warning within segments. A segment’s own report says what they found.
by.check: Check
by.all: Every segment
by.all_intro: >-
  The command below gives one segment’s full report. Prefect’s events name a segment by the id under its label, which
  <code>--segment</code> takes too.
by.loss: The error is the {loss}.
by.not_printed: The HTML report and decision.json list the {count} segments.
by.outcome: Outcome
by.serving: "In force: {name}"
by.more: See decision.json for {count} more.
by.state.selected: Selected
by.state.first: First model
by.state.keep: Model kept
by.state.replace: Model replaced
by.state.held: Held
by.state.pending: Waits for approval
by.state.refused: Failed
by.state.crashed: Crashed
by.state.absent: Not in the data
by.state.unchanged: Unchanged
