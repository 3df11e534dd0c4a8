# The cut-off that costs imply, and the measures on a labelled table.

cutoff.untested: >-
  The cut-off follows from the costs, but it was not tested: there is no holdout and no nested estimate, so every row
  took part in the choice. Set `holdout` or `assess: true` to learn its sensitivity, precision and cost.
miscalibrated.cutoff: >-
  The probabilities are off near the cut-off of {cutoff:.3g}. It costs {cost:,.3g} a row, where a cut-off of {other:.3g}
  would cost {lower:,.3g}. Add a candidate whose probabilities are calibrated, and choose by `log_loss`.
