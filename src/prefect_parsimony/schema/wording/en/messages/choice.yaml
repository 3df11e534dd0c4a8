# The choice: its verdict, the search behind it, and why each other candidate lost.

# Verdicts
verdict.clear_lead: "{name} was chosen with a clear lead."
verdict.unsteady: "{name} was chosen and leads on these data, but most half-samples left out {columns}."
verdict.not_separable: >-
  {name} was chosen, but the data do not separate it from every other candidate (close rivals: {rivals:,}).
verdict.only_candidate: "{name} was chosen as the only candidate that could be scored."
verdict.only_allowed: "{name} was chosen as the only candidate that is not a benchmark."
verdict.only_path: "{name} was chosen among the steps of one penalised path, which met no other model."
verdict.no_better_than_constant: "{name} was chosen, but it predicts no better than a constant."
verdict.not_shown_better: "{name} was chosen, but it has not been shown to predict better than a constant."
verdict.refused: "No model was chosen, because the run broke a red line: {codes}."
verdict.too_good: "{name} was chosen, but its scores cannot be trusted, because {column} seems to give the answer away."
verdict.easy_folds: "{name} was chosen and leads under the spec's folds, but these are too easy."
verdict.by_segment: A model was chosen for {count:,} of the {total:,} segments of {column}.

# Searches
screened: >-
  Criteria ranked all {candidates:,} candidates, but only a shortlist of {validated:,} was cross-validated: the simplest
  in the delta band, the BIC pick, the best of each size and the leaders by criterion.
guided.proved: >-
  For “{name}”, it is proved that no allowed subset of the {terms:,} terms beats the listed ones by the criteria. Only
  the listed ones were cross-validated.
guided.searched.bound: >-
  For “{name}”, the proof reached its limit of work, so the {terms:,} terms were only searched, from several starts. A
  better subset may exist.
guided.searched.too-many: >-
  For “{name}”, the {terms:,} terms are too many for a proof on these rows, so they were only searched, from several
  starts. A better subset may exist.
guided.searched.not-least-squares: >-
  For “{name}”, the {terms:,} terms were only searched, since a proof needs least squares. A better subset may exist.
guided.searched.stand-in: >-
  For “{name}”, the {terms:,} terms were only searched, with a simpler curve in the place of each smooth. The listed
  models were then fitted exactly. A better subset may exist.
guided.part: >-
  The search saw {rows:,} rows, drawn at random from the {total:,}. The listed models were then fitted to all. A term
  too weak to show in the fewer rows may be missing.
guided.extended: >-
  With {terms:,} terms and only {rows:,} rows, the plain criteria would favour models that fit noise. The search went by
  the extended BIC, which charges for the number of terms to choose from.
guided.interactions: >-
  Of {pairs:,} possible interactions, these showed more evidence than chance gives among so many: {names}. Models with
  them were only searched.
guided.no-interactions: >-
  None of {pairs:,} possible interactions was found to show more evidence than chance gives among so many.

# Cautions about the comparison
criteria-apart: >-
  The likelihoods of {names} are of another kind than that of {best}, so criteria rank each kind apart, and
  cross-validation decides between the kinds.
dependent-rows.groups: >-
  The rows come in {groups:,} groups, and criteria count them as independent. They are shown but do not bind;
  cross-validation decides.
dependent-rows.serial: >-
  The residuals of {name} are correlated in time (Ljung-Box test at 1%), and criteria count rows as independent. They
  are shown but do not bind; cross-validation decides. More lags may remove the correlation.
dependent-rows.means: >-
  The residuals of {name} differ in mean between groups (F test at 1%), and criteria count rows as independent. They are
  shown but do not bind; cross-validation decides.
dependent-rows.copies: >-
  Many rows are copies, so only {rows:,} differ, and criteria count all as independent. They are shown but do not bind;
  cross-validation decides, with each row's copies in one fold.
overdispersion.poisson: >-
  The counts vary {ratio:.1f} times as much as {name} allows, so criteria overrate every added term and do not bind. Add
  candidates with `family: negative_binomial`, and set `cv.loss: log_score`, which judges the spread too.
overdispersion.binomial: >-
  The successes vary {ratio:.1f} times as much as {name} allows, so criteria overrate every added term and do not bind.
  Use `family: quasi_binomial`, or add a random term.
overdispersion.chosen: >-
  The response varies {ratio:.1f} times as much as the chosen model, {name}, allows. Its means may be sound, but any
  probability or interval from its family would be far too sure. `cv.loss: log_score` judges the spread too.
overdispersion.fits: >-
  The counts vary {ratio:.1f} times as much as {name} allows, so criteria overrate every added term, and this ranking
  cannot be trusted. Add negative binomial fits, or use a spec, where cross-validation decides.
benchmark-ahead: >-
  The benchmark {name} predicts clearly better than the chosen model: its loss is {share:.0%} lower. That is the price
  of not letting it compete.
benchmark-ahead.gap: >-
  The benchmark {name} predicts clearly better than the chosen model: its loss is lower by {gap:.3g}. That is the price
  of not letting it compete.
rules-disagree: Another of the rules would choose {names} in place of {chosen}.
rules-disagree.bands: >-
  Criteria and cross-validation disagree: no candidate is inside both bands. Cross-validation chose {chosen}; another of
  the rules would choose {names}.
useless-term: >-
  The delta band holds {names} only through adding useless terms to a better candidate. That is no evidence for those
  terms.

# Why a candidate lost
lost.delta: Its delta of {delta:,.2f} is outside the band, which ends at {cutoff:g}.
lost.one-se: Its CV loss of {loss:.5g} is outside the one-SE band, which ends at {limit:.5g}.
lost.paired: Its CV loss is {gap:.3g} above the leader's, more than that gap's standard error of {se:.3g}.
lost.bic: Its BIC weight is {weight:.1%}, against {best:.1%} for the chosen model.
lost.bic-path: Its BIC is {gap:,.2f} above the chosen model's, allowing for any priors.
lost.apart: Its likelihood is of another kind, and cross-validation favoured the chosen model's kind.
lost.benchmark: It is a benchmark, which is scored and never chosen.
lost.larger: It passes the same tests, but has {k} parameters against {chosen}.
lost.tie-criterion: It is as simple as the chosen model, but no better on the criterion.
lost.tie-cv: It is as simple as the chosen model, but no better in cross-validation.
lost.weaker-penalty: It passes the same tests with as many parameters, but its penalty is weaker.
lost.no-criterion: It has no likelihood, and the deciding rule needs one.
lost.estimator: It passes the same tests, but an estimator counts as more complex than any formula.
lost.among-estimators: It passes the same tests, but an estimator with a lower CV loss, or a simpler setting, does too.
lost.stacked: It passes the same tests, but so does the stack that it is a part of, which depends less on luck.
lost.later-in-grid: It passes the same tests, but so does a simpler setting of its grid.
lost.screened: It was not on the shortlist for cross-validation.
lost.lacks: It lacks {terms}, which the spec keeps, so it is scored and never chosen.
lost.separated: It is separated, so it has no AIC or BIC, and the deciding rule needs one.
