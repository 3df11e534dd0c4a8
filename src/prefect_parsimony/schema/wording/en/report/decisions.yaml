# The cut-off that costs imply, and the measures of the holdout.

decision.switch.fixed: The spec fixes the criterion as {name}.

measure.ks.name: KS
measure.ks.is: The widest gap between the shares of events and of the rest above a cut-off.
measure.calibration_slope.name: Calibration slope
measure.calibration_slope.is: 1 is right; under 1, predictions are too extreme.
measure.calibration_intercept.name: Calibration intercept
measure.calibration_intercept.is: 0 is right; above 0, predictions are too low.
measure.actual_over_expected.name: Actual over expected
measure.actual_over_expected.is: The ratio of the totals; 1 is right.
measure.lift.name: Lift
measure.lift.is: The rate in the highest band over the rate in all rows.
measure.lorenz_gini.name: Gini (Lorenz)
measure.lorenz_gini.is: How well it sorts rows by their rate; 0 is no better than chance.
measure.sensitivity.name: Sensitivity
measure.sensitivity.is: The share of events that are flagged.
measure.specificity.name: Specificity
measure.specificity.is: The share of other rows that are not flagged.
measure.precision.name: Precision
measure.precision.is: The share of flagged rows that are events.
measure.cost.name: Cost per row
measure.cost.is: Of false alarms and missed events; lower is better.

cutoff.title: The cut-off
cutoff.cutoff: Cut-off
cutoff.flagged: Flagged
cutoff.in_use: in use
cutoff.why: >-
  A false alarm costs {false_positive} and a missed event {false_negative}, so a row is flagged above a chance of
  {cutoff}.
cutoff.basis.holdout: The figures are from {count:held-out row|held-out rows}. A lower cost is better.
cutoff.basis.nested: The figures are from {count:row|rows} in the outer folds. A lower cost is better.
cutoff.without_model: Flagging no row costs {none}, and flagging every row {all}.
cutoff.optimistic: They share the optimism of the spec’s folds.
cutoff.summary: >-
  At the cut-off of {cutoff} it flags {flagged} of rows and catches {sensitivity} of events, at a cost of {cost} a row;
cutoff.summary.none: flagging none costs {cost}.
cutoff.summary.all: flagging all costs {cost}.
cutoff.summary.untested: The costs put the cut-off at {cutoff}, which was not tested on unseen rows.
plain.miscalibrated.cutoff: >-
  A cut-off of {other:.3g} would cost {lower:,.3g} a row, and the one in use costs {cost:,.3g}.
