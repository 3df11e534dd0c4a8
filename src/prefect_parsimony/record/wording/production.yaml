# The model in force
incumbent.first: This is the first decision, so there is no earlier model to weigh it against.
incumbent.same: The rules chose the serving model again.
incumbent.holds: "{chosen} does not beat {previous} by the required margins, so {previous} stays in service."
incumbent.beaten: "{chosen} beats {previous} by the required margins."
incumbent.failed: "{previous} fails on these rows ({code}), so {chosen} is to take its place."
incumbent.left: The spec no longer offers {previous}, so {chosen} is to take its place.
incumbent.job: The response, event, exposure or trials have changed, so {chosen} is to take the place of {previous}.
incumbent.unstorable: "{chosen} cannot be stored, so {previous} stays in service."
new-rows.none: There are no new rows.
new-rows.unusable: The previous model could not be scored on the new rows, because their columns or labels changed.
new-rows.skipped: "Rows with labels that the previous model never saw were left out: {count:,}."
