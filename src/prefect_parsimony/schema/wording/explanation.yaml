# What the explanation of the chosen model finds.
rare-reference: >-
  The reference level of {factor}, {level}, has few rows ({rows:,}), so every coefficient of that factor is unsure.
  Predictions are not affected. Use `relevel` to compare with {commonest}, which has {most:,}.
narrow-intervals: >-
  The {level:.0%} prediction intervals held only {share:.0%} of {rows:,} tested rows, so they understate the
  uncertainty. Ask for a higher level than you need.
benchmark-ahead.gap: >-
  The benchmark {name} predicts clearly better than the chosen model: its loss is lower by {gap:.3g}. That is the price of
  not letting it compete.
biased-segment.too-low: >-
  Predictions are too low where {column} is {labels}, by over three standard errors. Check whether that matters for its
  use, and whether {column} may be a predictor.
biased-segment.too-high: >-
  Predictions are too high where {column} is {labels}, by over three standard errors. Check whether that matters for its
  use, and whether {column} may be a predictor.
biased-segment.classes-too-low: >-
  The model is right more often than it claims where {column} is {labels}, by over three standard errors. Check whether
  that matters for its use, and whether {column} may be a predictor.
biased-segment.classes-too-high: >-
  The model is right less often than it claims where {column} is {labels}, by over three standard errors. Check whether
  that matters for its use, and whether {column} may be a predictor.
