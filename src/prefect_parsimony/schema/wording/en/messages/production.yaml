# Stored models: which is in force, why a run is held, and what a prediction has to remark.

# The model in force
incumbent.first: This is the first decision, so there is no earlier model to weigh it against.
incumbent.same: The rules chose the model in force again.
incumbent.holds: "{chosen} does not beat {previous} by the required margins."
incumbent.beaten: "{chosen} beats {previous} by the required margins."
incumbent.failed: "{previous} fails on these rows ({code}), so {chosen} is to take its place."
incumbent.left: The spec no longer offers {previous}, so {chosen} is to take its place.
incumbent.job: The response, event, exposure or trials have changed, so {chosen} is to take the place of {previous}.
incumbent.unstorable: "{chosen} cannot be stored."
incumbent.held: The data are suspect, so nothing that was fitted on them comes into force unless it is approved.
incumbent.first-held: The data are suspect, so the run is held and no model is in force until one is approved.
incumbent.restored: >-
  A rollback put {previous} back, so it stays in force exactly as it was until a new model is approved. Check that the
  cause of the rollback is gone from the data.
stand-in.keeps-rows: >-
  {serving} is deployed, and not {chosen}, which predicts from copies of its training rows and so is never stored. Its
  CV loss is {loss:,.4g}, against {own:,.4g} for the chosen model.
stand-in.unstorable: >-
  {serving} is deployed, and not {chosen}, which cannot be written to a file that loads safely. Its CV loss is
  {loss:,.4g}, against {own:,.4g} for the chosen model.
stand-in.incumbent: The model in force is {serving}, and not {chosen}, which this run chose.
stand-in.restored: >-
  The model in force is {serving}, version {version}, which a rollback put back. What this run fitted is not in use
  until it is approved.
stand-in.none: >-
  {chosen} cannot predict from a run folder: it keeps copies of its training rows, or cannot be written to a file that
  loads safely. Add another candidate to the spec.
stand-in.unloadable: >-
  The model in force, {chosen}, does not load under the installed packages. It predicts nothing until a new one is
  approved.
new-rows.unloadable: The previous model does not load under the installed packages, so it could not be scored.
new-rows.none: There are no new rows.
new-rows.unusable: The previous model could not be scored on the new rows, because their columns or labels changed.
new-rows.skipped: "Rows with labels that the previous model never saw were left out: {count:,}."

# Holds
held.giveaway: >-
  {column} seems to give the answer away. Take it out of the formulas or, if it is known beforehand, list it under
  `known_in_advance`.
held.gaps: >-
  {column} is missing in {share:.0%} of {rows:,} rows, against {before:.0%} when the model in force was fitted. Filling
  so many gaps would hide a fault in the source.
held.rows: >-
  The table has {rows:,} usable rows, and the model in force was fitted on {before:,}. The file may be cut short, or
  hold only the newest rows.
held.loss: >-
  On {rows:,} new rows the model in force has a loss of {loss:,.3g}, where {expected:,.3g} was expected. Check the
  response's coding and the columns' units.
held.scattered: >-
  Up to {rows:,} rows are new or changed. On them the model in force must have a loss of {loss:,.3g} or more, where
  {expected:,.3g} was expected. Check the response's coding and the columns' units.
held.restated: >-
  On {rows:,} rows that are not new, the model in force now has a loss of {loss:,.3g}, where {expected:,.3g} was
  expected. Their values have changed: check the response's coding and the columns' units.
held.levels: >-
  {column} has lost levels that made up {share:.0%} of the training rows (levels: {count:,}). A model fitted now could
  not predict for them.
held.constant: "{column} has one value in every row, and it varied when the model in force was fitted."
held.kind: "{column} has changed between numbers and labels since the model in force was fitted."
held.scale: The spread of {column} has changed by a factor of {factor:,.1f}, so it may be in other units.
held.classes: "The classes of {column} have changed: the model in force has {before}, and these data have {now}."

# Predictions
capped: >-
  Some predictions fell outside the range of the training responses, and were capped (rows: {count:,}). Check these
  rows' predictors, or set `cap_predictions: false` if the model should extrapolate.
no-intervals: The model was stored without intervals. Run its spec again to get them.
no-intervals.weights: >-
  {count:,} of the rows have no {column} above zero, so their intervals hold only on average over the training weights:
  they are too narrow for a light row, and too wide for a heavy one. Give {column} for intervals that suit each row.
new-groups: >-
  {count:,} of {rows:,} rows belong to a group that the model has not seen, and are predicted for an average group.
beyond-horizon: Some rows lie {steps:,} steps after the last response, and the model's horizon is {horizon:,}.
no-forecast.ended: "Some series ended long before the others, and have no forecast (series: {count:,})."
no-forecast: "{count:,} times have no forecast, since an earlier value that the model needs is missing."

# Segments
segment-failed: >-
  Segments of {column} that failed: {labels} ({count:,} in all; causes: {codes}). Each keeps any earlier model in force.
segment-failed.all: "Every segment of {column} failed ({count:,} in all; causes: {codes})."
segment-failed.absent: >-
  Segments of {column} that have a model and are no longer in the data: {labels} ({count:,} in all). Their earlier
  models stay in force.
segment-failed.unusable: The spec cannot be used on this segment. {cause}
segment-failed.crash: The work on this segment crashed, which may be a bug. {cause}
segment-failed.no-model: >-
  There is no model for {column} {labels}, so their rows have no prediction ({count:,} in all: data rows {where}).
segment-failed.no-label: "Rows without a value of {column} have no prediction ({count:,} in all: data rows {where})."
segment-failed.no-forecast: There is no model, and so no forecast, for {column} {labels}.
segment-failed.earlier-model: >-
  The latest run gave no new model for {column} {labels}, so their forecasts rest on an earlier run's data.
segment-failed.ended: >-
  The models for {column} {labels} have no data as late as the others', which reach {time}. Their forecasts up to that
  time are left out, since it is past.
segment-failed.behind: >-
  The models for {column} {labels} have no data as late as the others', which reach {time}. Their forecasts begin at or
  before that time.
segment-failed.remark: "For {column} {labels}: {remark}"
segment-failed.more-remarks: There are further warnings for {column} {labels}. Predict for fewer segments to see them.
