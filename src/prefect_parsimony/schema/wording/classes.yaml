# Models of classes
separation.classes: >-
  {names} failed: some combination of the predictors rules a class out for certain rows, as when a label never occurs
  with that class, so no estimate exists. Merge rare labels or rare classes, look for extreme values, drop the term, or
  use `trees`.
not-converged.classes: >-
  {names} failed: the fit did not reach a maximum of the likelihood. Look for extreme values in the predictors, or use
  fewer terms.
not-converged.parameters: >-
  {names} failed: its columns and classes make {k:,} parameters, and the limit is {most:,}. Use fewer terms, merge
  labels or classes, or use `trees`.
holdout.classes: The class {classes} is not in both the held-out rows and the others, so there are no intervals.
misspecified.odds: >-
  The odds are not proportional: the predictors act differently at different thresholds (score statistic {statistic:,.1f}
  on {freedom:,} degrees of freedom). Each coefficient is a compromise. Compare `family: multinomial`, or look for a
  missing curve or interaction.
