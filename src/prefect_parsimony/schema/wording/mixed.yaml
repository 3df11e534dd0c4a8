singular-fit.random: >-
  {name} is a singular fit: in the random terms of {groups}, a variance is zero or a correlation is ±1. Its predictions
  are sound, but the data do not support all of those terms. Try them without a slope, with ||, or not at all.
singular-fit.candidates: >-
  The fit is singular for {names}: a random term has a variance of zero or a correlation of ±1. Such a fit is ranked with
  all its parameters counted, so a simpler random term usually does better.
too-few-rows.one-group: "{names} failed: {group} has a single group, and a variance between groups needs several."
too-few-rows.effects: >-
  {names} failed: a random term of {group} has {effects:,} effects for {rows:,} rows, so their variance cannot be told
  from the residual variance. Drop a slope, or group by a column whose labels repeat.
perfect-fit.groups: >-
  {names} failed: with its random terms the fit is exact up to rounding, as when the response is constant within each
  group. Keep one row for each group, and drop the random term.
not-converged.mixed: >-
  {names} failed: the fit did not reach a maximum of the likelihood. Try fewer random slopes, || in place of |, or fewer
  fixed terms.
not-converged.wide: >-
  {names} failed: {term} gives each group {count:,} coefficients, and the limit is {most}. For a factor f with many
  labels, write (1 | g/f) in place of (f | g).
not-converged.crossed: >-
  {names} failed: beside its largest grouping factor it has {count:,} random effects, and the limit at this size is
  {most:,}. Drop a random term or a slope, or merge groups.
holdout.crossed: >-
  The held-out rows do not fall into enough independent clusters, as happens with crossed groups, so these intervals
  take the model's random terms to be right.
holdout.crossed-and-terms: >-
  The held-out rows do not fall into enough independent clusters, as happens with crossed groups, so these intervals
  take the model's random terms to be right. Those rows cannot estimate {terms}, so those have no interval.
refitted.reml: >-
  {name} was fitted by REML, whose likelihoods do not compare between fixed terms. It was refitted by maximum
  likelihood, and is ranked at {loglik:,.2f}.
refitted.mixed: >-
  {name} was not at the maximum of its likelihood, as happens when a slope's column is far from zero or a variance is
  near it. It is ranked at the maximum, {loglik:,.2f}. Refit it before use.
new-groups: >-
  {count:,} of {rows:,} rows belong to a group that the model has not seen, and are predicted for an average group.
