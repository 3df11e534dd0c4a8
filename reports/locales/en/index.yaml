index:
  kicker: History
  all_specs: All specs
  spec: Spec
  in_force: Model in force
  no_model: No model
  segment_models: "{count:model|models}, by {by}"
  version: Version
  its_report: Report of its run
  rolled_back: A rollback put it back, so the next model waits for approval.
  colon: ": "
  latest: "Latest run:"
  latest_run: Latest run (UTC)
  state: {selected: Selected, partial: Some failed, held: Held, refused: Refused, rollback: Rollback}
  waiting: Waiting for an answer
  count_waiting: "{count:model waits|models wait} for an answer"
  held: Held.
  waits: “{model}”, version <code>{version}</code>, waits for approval.
  override: Approve it only if the change in the data is real.
  all_but_held: (An approval of all leaves the held ones waiting.)
  read: Read the report.
  answer_all: "To answer for all {count} segments that wait:"
  over_time: Over time
  error: Model in force, on new rows
  drift: Drift
  measure: {rmse: Root mean square miss, ratio: Median ratio to the baseline}
  on_new_rows: "{measure}, expected and found"
  higher: higher
  lower: lower
  caption:
    error: >-
      What to expect in “{name}” of the model that each run left in force, by the measure of the report’s first page;
      {better} is better.
    on_new_rows: >-
      The solid line is what was expected of the model in force before each run, and the dashed line what it scored on
      that run’s new rows; lower is better.
    beyond: "Triangles mark held or undone runs that lie off the scale:"
    ratio: >-
      The median segment’s error as a share of its baseline’s, over the segments whose chosen model came into force with
      the run; lower is better.
    drift: The largest population stability index of any column against the run before; lower is steadier.
    drifted: The share of segments in which a column drifted; lower is steadier.
    folder: >-
      Each model in force is measured as on the first page of its report, and drift is the largest population stability
      index. Under <code>by</code> they are the median segment’s ratio to its baseline, and the share of segments that
      drifted. The lines show up to 24 runs, and a triangle marks a held or undone run that lies off the scale.
  runs: Runs
  time: Time (UTC)
  outcome: Outcome
  what: What happened
  rows: Rows
  report: Report
  action:
    none: No model came into force.
    first: “{model}” came into force.
    keep: “{model}” was refitted.
    hold: The earlier fit of “{model}” stayed in force.
    replace: Changed to “{model}”.
  proposed: “{model}” was proposed.
  refit_proposed: A refit on this run’s data was proposed.
  tally: "{selected} of {total} segments have a choice; {replaced} changed, {held} held, {failed} failed."
  drifted: "Drifted: {columns}"
  approved: "Approved by {by}: {reason}"
  rejected: "Rejected by {by}: {reason}"
  for_segments: "({count:segment|segments})"
  model_back: "{by} put back “{model}”, version <code>{version}</code>: {reason}"
  segments_back: "{by} put back the earlier models of {count:segment|segments}: {reason}"
  earlier: Earlier reports
  unreadable: Its history cannot be read. <code>parsimony history</code> says why.
  footer: Each run, ruling and rollback renews this page. <code>parsimony index</code> makes it again from the run folders.
