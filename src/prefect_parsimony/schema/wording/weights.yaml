# Weights
no-intervals.weights: >-
  {count:,} of the rows have no {column} above zero, so their intervals hold only on average over the training weights:
  they are too narrow for a light row, and too wide for a heavy one. Give {column} for intervals that suit each row.
