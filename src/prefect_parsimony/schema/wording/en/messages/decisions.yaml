# The cut-off that costs imply, and the measures on a labelled table.

cutoff.untested: >-
  The cut-off follows from the costs, but it was not tested: there is no holdout and no nested estimate, so every row
  took part in the choice. Set `holdout` or `assess: true` to learn its sensitivity, precision and cost.
miscalibrated.cutoff: >-
  The probabilities are off near the cut-off of {cutoff:.3g}. It costs {cost:,.3g} a row, where a cut-off of {other:.3g}
  would cost {lower:,.3g}. Add a candidate whose probabilities are calibrated, and choose by `log_loss`.
same-rows.no-outcome: >-
  {count:,} of {read:,} rows were left out, for a response that is missing or that the model lacks, or for an unusable
  weight, exposure or number of trials. They are the data rows {where}.
same-rows.no-prediction: >-
  {count:,} of {read:,} rows were left out, since the model has no prediction for them or, in a forecast, was fitted on
  their times. They are the data rows {where}.
same-rows.new-labels: The model never saw {labels}, so those rows have no prediction.
same-rows.benchmarks: These benchmarks cannot predict for all the rows that were measured, and are left out ({names}).
missing-column.intervals: >-
  The data lack {columns}, so the intervals take the rows to be independent, and may be too narrow.
post-selection.training-rows: >-
  The data hold the rows that the model was fitted on, so the measures are too good. Use rows that it has not seen.
