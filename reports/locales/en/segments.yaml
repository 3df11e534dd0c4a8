by:
  kicker: Model selection by segment
  run: Run
  response: Response
  column: By
  data: Data
  rows: Rows
  rows_used: "{used} used of {read}"
  owner: Owner
  headline: "A model was chosen for {count} of {total:segment|segments}"
  commonest: "The commonest choice is <b>{name}</b>, in {count:segment|segments}."
  median: "The median segment’s error is {share} of its baseline’s."
  refused: Every segment failed, so the run is refused and changes nothing.
  held: "{count:segment is|segments are} held"
  held_means: "Their data are suspect, so their models in force are unchanged:"
  tile:
    no_better: no better than the baseline
    failed: failed
    absent: gone from the data
    held: held
    pending: waiting for approval
    replaced: changed their model
  choices: Who chose what
  model: Model chosen
  segments: Segments
  median_ratio: Median ratio to baseline
  more_models: "Other segments chose {count:further model|further models}."
  spread: Error against the baseline
  spread_caption: >-
    <b>Segments by their error as a share of their baseline’s; further left is better, and from 1.0 the model is no help.</b>
    The baseline is the best that was scored of a constant, the last value and the last season.
  flattered: These errors flatter the models, because the same rows chose them.
  findings: Findings
  waiting: Held, or waiting for approval
  waiting_intro: >-
    This is how things stood when the run ended. Read a segment’s own report, then put its new model in force or turn it
    down. <code>--all</code> answers for every segment that waits, but approving a held one takes
    <code>--override-hold</code>.
  in_force: In force
  waits: Waiting
  why: Why
  needs_approval: The spec requires approval, or a rollback put the model in force back.
  failed: Without a new model
  failed_intro: A segment that fails stops no other, and keeps any earlier model. Row numbers count within the segment.
  absent: It is no longer in the data.
  no_model: No model
  weak: No better than the baseline
  weak_intro: >-
    These models were not shown to predict better than their baselines, though some score a little lower. The worst
    come first.
  error: Error
  baseline: Baseline
  ratio: Ratio
  drifted: "Columns drifted in {count:segment|segments}:"
  warnings_intro: These checks raised a warning within segments. A segment’s own report says what they found.
  check: Check
  all: Every segment
  all_intro: >-
    The command below gives one segment’s full report. Prefect’s events name a segment by the id under its label, which
    <code>--segment</code> takes too.
  loss: "The error is the {loss}."
  not_printed: "The HTML report and decision.json list the {count} segments."
  outcome: Outcome
  serving: "In force: {name}"
  more: "See decision.json for {count} more."
  state:
    selected: Selected
    first: First model
    keep: Model kept
    replace: Model replaced
    held: Held
    pending: Waits for approval
    refused: Failed
    crashed: Crashed
    absent: Not in the data
    unchanged: Unchanged
