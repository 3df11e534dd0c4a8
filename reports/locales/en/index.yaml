index:
  kicker: History
  all_specs: All specs
  spec: Spec
  in_force: Model in force
  no_model: No model
  segment_models: "{count:model|models}, by {by}"
  from_run: From the run
  rolled_back: Put back by a rollback, from the run
  as_of: With any later approvals and rollbacks, those of the run
  latest: "Latest run:"
  latest_run: Latest run (UTC)
  state: {selected: Selected, partial: Some failed, held: Held, refused: Refused, rollback: Rollback}
  waiting: Waiting for an answer
  count_waiting: "{count:model waits|models wait} for an answer"
  held: Held.
  waits: “{model}” waits for approval.
  read: Read the report.
  answer_all: "To answer for all {count} segments that wait:"
  over_time: Over time
  error: Error
  drift: Drift
  caption:
    error: >-
      The {loss}, run by run; lower is better. The solid line is what each run said to expect, and the dashed line what
      the model before it scored on that run’s new rows.
    ratio: The median segment’s error as a share of its baseline’s, run by run; lower is better.
    drift: The largest population stability index of any column against the run before; lower is steadier.
    drifted: The share of segments in which a column drifted; lower is steadier.
    folder: >-
      Error is what each run said to expect, in its spec’s own loss, and drift the largest population stability index.
      Under <code>by</code> they are the median segment’s ratio to its baseline, and the share of segments that drifted.
      The lines show up to 24 runs; lower is better.
  runs: Runs
  time: Time (UTC)
  outcome: Outcome
  what: What happened
  rows: Rows
  report: Report
  action:
    first: “{model}” came into force.
    keep: “{model}” was kept.
    hold: “{model}” stayed as it was.
    replace: Changed to “{model}”.
  proposed: “{model}” was proposed.
  tally: "{selected} of {total} segments have a choice; {replaced} changed, {held} held, {failed} failed."
  drifted: "Drifted: {columns}"
  approved: "Approved by {by}: {reason}"
  rejected: "Rejected by {by}: {reason}"
  for_segments: "({count:segment|segments})"
  model_back: "{by} put back “{model}” of the run {run}: {reason}"
  segments_back: "{by} put back the earlier models of {count:segment|segments}: {reason}"
  earlier: Earlier reports
  unreadable: Its history cannot be read. <code>parsimony history</code> says why.
  footer: Each run, ruling and rollback renews this page. <code>parsimony index</code> makes it again from the run folders.
