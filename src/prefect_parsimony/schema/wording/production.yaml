# The model in force
incumbent.first: This is the first decision, so there is no earlier model to weigh it against.
incumbent.same: The rules chose the model in force again.
incumbent.holds: "{chosen} does not beat {previous} by the required margins, so {previous} stays in force."
incumbent.beaten: "{chosen} beats {previous} by the required margins."
incumbent.failed: "{previous} fails on these rows ({code}), so {chosen} is to take its place."
incumbent.left: The spec no longer offers {previous}, so {chosen} is to take its place.
incumbent.job: The response, event, exposure or trials have changed, so {chosen} is to take the place of {previous}.
incumbent.unstorable: "{chosen} cannot be stored, so {previous} stays in force."
incumbent.held: The data are suspect, so the run is held and {previous} stays in force exactly as it was.
incumbent.first-held: The data are suspect, so the run is held and no model is in force until one is approved.
incumbent.restored: >-
  A rollback put {previous} back, so it stays in force exactly as it was until a new model is approved. Check that the
  cause of the rollback is gone from the data.
held.rows: >-
  The table has {rows:,} usable rows, and the model in force was fitted on {before:,}. The file may be cut short, or hold
  only the newest rows.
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
stand-in.keeps-rows: >-
  {serving} is deployed, and not {chosen}, which predicts from copies of its training rows and so is never stored. Its CV
  loss is {loss:,.4g}, against {own:,.4g} for the chosen model.
stand-in.unstorable: >-
  {serving} is deployed, and not {chosen}, which cannot be written to a file that loads safely. Its CV loss is
  {loss:,.4g}, against {own:,.4g} for the chosen model.
stand-in.incumbent: The model in force is {serving}, and not {chosen}, which this run chose.
stand-in.restored: >-
  The model in force is {serving}, version {version}, which a rollback put back. What this run fitted is not in use until
  it is approved.
stand-in.none: >-
  {chosen} cannot predict from a run folder: it keeps copies of its training rows, or cannot be written to a file that
  loads safely. Add another candidate to the spec.
stand-in.unloadable: >-
  The model in force, {chosen}, does not load under the installed packages. It predicts nothing until a new one is approved.
new-rows.unloadable: The previous model does not load under the installed packages, so it could not be scored.
new-rows.none: There are no new rows.
new-rows.unusable: The previous model could not be scored on the new rows, because their columns or labels changed.
new-rows.skipped: "Rows with labels that the previous model never saw were left out: {count:,}."
capped: >-
  Some predictions fell outside the range of the training responses, and were capped (rows: {count:,}). Check these rows'
  predictors, or set `cap_predictions: false` if the model should extrapolate.
no-intervals: The model was stored without intervals. Run its spec again to get them.
held.classes: "The classes of {column} have changed: the model in force has {before}, and these data have {now}."
