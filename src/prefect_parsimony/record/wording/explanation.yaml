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
