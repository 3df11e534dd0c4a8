not-converged.penalised: "{names} failed: the penalised fit did not reach its minimum. Try a larger `lambda`."
cv-failed.penalised: >-
  {names} failed: the penalised fit did not reach its minimum on the training rows of a fold. Try a larger `lambda`.
holdout.penalised: >-
  A penalty pulls the coefficients towards zero, so they have no intervals. For intervals, list the terms that are left
  as a formula without a penalty.
