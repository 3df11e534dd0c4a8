too-few-rows.smooths: >-
  {names} failed: with its smooths it has {columns:,} columns for {rows:,} rows, so it could pass through every row.
  Lower k, as in s(x, k = 5), or use fewer smooths.
holdout.smooths: A smooth is a curve and not one number, so there is no interval for {smooths}.
holdout.smooths-and-terms: >-
  A smooth is a curve and not one number, so there is no interval for {smooths}. The held-out rows cannot estimate
  {terms}, so those have none either.
