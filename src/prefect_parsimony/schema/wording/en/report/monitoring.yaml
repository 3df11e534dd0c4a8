# The index's section on monitoring
monitor.title: Since the selection
monitor.degraded: It has got worse than its report promised.
monitor.degraded_segments: "{count:segment has|segments have} got worse than promised."
monitor.degraded_short: Worse than promised
monitor.see: See the outcomes.
monitor.looked: Last looked at {when} UTC.
monitor.drifted: "These have drifted since training:"
monitor.predictions: the predictions
monitor.steady: No drift was found.
monitor.no_scores: No rows have been scored yet.
monitor.outcomes: Outcomes
monitor.of_scored: of {count} scored
monitor.loss: Loss
monitor.coverage: Coverage
monitor.calibration: Mean outcome
monitor.worse: Worse
monitor.promised: promised {value}
monitor.latest: on the latest {count}
monitor.predicted: predicted {value}
monitor.loss_is: "Loss: {loss}."
monitor.segment_ids: A segment goes by its id, and <code>parsimony monitor</code> prints its label.
monitor.more: monitoring.json has {count} more.
monitor.plot.loss: Loss against the promise
monitor.plot.calibration: Calibration
monitor.plot.coverage: Coverage of the intervals
monitor.plot.drift: Drift since training
monitor.caption.table: >-
  “Worse” marks a gap that is beyond chance, however often one looks. A figure without it is not shown to be worse,
  which on few outcomes says little.
monitor.caption.loss: >-
  The loss of each batch as a multiple of what its version promised, by when it was scored; lower is better. A squared
  error is not taken by its root here.
monitor.caption.calibration: >-
  The solid line is the mean outcome, and the dashed line the mean prediction; they should lie together. For classes
  they are the share called rightly and its predicted probability.
monitor.caption.coverage: The share of outcomes inside their intervals; it should stay near the grey line.
monitor.caption.drift: >-
  The solid line is the largest population stability index of any input, and the dashed line that of the predictions.
  Above the grey line a shift is large.

# Beside a proposal
monitor.review: Approve or reject
monitor.roll_back: Roll back to this
monitor.shadow: "In shadow, on {rows:row|rows} scored at {when} UTC:"
monitor.shadow.means: the mean prediction would move from {before} to {after}, and a row’s by {change} on average.
monitor.shadow.classes: "{share} would get another class."
monitor.shadow.lost: "{count:row|rows} would lose a prediction."
monitor.shadow.fault: It could not score the latest batch in shadow. <code>parsimony score</code> says why.
