plan.total: Total of {name}
plan.largest: The largest series
plan.key.last: last run’s forecast
plan.ahead: The forecast for the {count:step|steps} from {first} comes to <b>{sum}</b>.
plan.needs_future: The forecasts need future values of predictors, so <code>parsimony forecast --future</code> makes them.
plan.missed: The last run’s forecasts missed by <b>{share}</b> of what happened.
plan.inside: "{inside} of {count:value|values} lay inside their intervals."
plan.missed.short: last missed by {share}
plan.no_last: No earlier forecast has come due.
plan.left_out: The forecast leaves out {count:series|series} without a model.
plan.method.mint: The series were reconciled with their totals by MinT, which missed by {mint} in the tests, against {sum} for plain sums.
plan.method.sum: The totals are plain sums, which missed by {sum} in the tests, against {mint} for reconciling by MinT.
plan.method.untested: The totals are plain sums, since reconciling them could not be tested.
by.tile.closed: closed and retired
by.tile.new: new, without a model
by.state.closed: Closed
by.state.new: New
