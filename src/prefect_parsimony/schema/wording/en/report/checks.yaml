# The checks, and the sections for a reviewer.

# The list of checks
checks.title: Findings
checks.nothing_more: The checks found nothing further.
level.refusal: Refusal
level.warning: Warning
level.note: Note

# Each check's title, by its code
check.same-rows: Lost rows
check.same-response: One response for all
check.untransformed-response: Transformed response
check.response-leak: Leaks of the response
check.common-support: Kinds of likelihood
check.not-likelihood: Fits without a likelihood
check.post-selection: Intervals after selection
check.missing-column: Needed columns
check.mixed-column: Text among numbers
check.label-looks-missing: Labels such as NA
check.similar-labels: Nearly equal labels
check.zero-padded: Codes with leading zeros
check.totals-row: Rows of totals
check.date-serial: Dates read as numbers
check.encoding-guessed: Text encoding
check.rows-skipped: Skipped lines
check.ragged-rows: Fields in each line
check.files-differ: Columns across files
check.id-as-predictor: Ids as predictors
check.duplicate-id: Repeated ids
check.duplicate-time: Repeated times
check.negative-size: Negative weights or exposure
check.data-contract: The data contract
check.unusable-data: Readable data
check.lost-rows-differ: Lost rows against kept ones
check.filled: Filled gaps and pooled labels
check.small-sample: Sample size
check.duplicate-model: Repeated models
check.response-support: Response against family
check.too-few-rows: Rows for each model
check.separation: Separated outcomes
check.perfect-fit: Exact fits
check.not-converged: Convergence
check.no-candidate: Usable candidates
check.cv-failed: Scoring of every fold
check.aliased: Redundant columns
check.unseen-level: Labels absent from a fold
check.separated-fold: Separation within folds
check.screened: Screening before CV
check.criteria-apart: Comparable likelihoods
check.dependent-rows: Independence of rows
check.overdispersion: Overdispersion
check.benchmark-ahead: Against the benchmarks
check.rules-disagree: Agreement of the rules
check.useless-term: Padded candidates
check.no-better-than-constant: Against a constant
check.small-gain: Size of the gain
check.no-better-than-last-value: Against last value
check.unstable-choice: Steadiness of the choice
check.outside-confidence-set: The confidence set
check.assessment-incomplete: Gaps in the assessment
check.residual-spread: Spread of residuals
check.residual-shape: Shape of residuals
check.miscalibrated: Calibration
check.influential-rows: Influential rows
check.collinearity: Collinearity
check.few-events: Events per parameter
check.misspecified: Form of the model
check.follow-up: Times and status
check.changing-hazards: Proportional hazards
check.keeps-rows: Storing the model
check.singular-fit: Estimates on a boundary
check.many-levels: Factors with many levels
check.rare-reference: Size of reference levels
check.series-gaps: Gaps in the series
check.short-series: Length of the series
check.known-in-advance: Predictors known in advance
check.pretrained: Pretrained model
check.narrow-intervals: Coverage of the intervals
check.summed: Sums of a log
check.series-changed: Closed and new series
check.segment-failed: Separate models under “by”
check.refitted: Fits short of their maximum
check.biased-segment: Bias within the report’s segments
check.kept-term: Terms that must stay
check.copied-rows: Copied rows
check.optimistic-folds: Stricter folds
check.closed-times: Rows at closed times
check.outlier: Wildly wrong values
check.incomplete-period: Completeness of the last period

# What a check's warning means to a reader who is no statistician
worry.no-better-than-constant: It may be of no use.
worry.small-gain: Its gain is too small to show.
worry.no-better-than-last-value: A naive forecast does as well.
worry.outside-confidence-set: Another candidate predicts better.
worry.benchmark-ahead: A benchmark predicts better.
worry.unstable-choice: The choice is not steady.
worry.rules-disagree: The rules disagree.
worry.response-leak: A predictor may give the answer away.
worry.same-rows: Many rows were lost.
worry.lost-rows-differ: The lost rows are unlike the rest.
worry.small-sample: There are few rows.
worry.dependent-rows: The rows are not independent.
worry.overdispersion: The counts vary more than a candidate assumes.
worry.residual-spread: Some predictions are much less sure than others.
worry.residual-shape: Its misses do not follow the pattern that it assumes.
worry.miscalibrated: It is biased in some ranges.
worry.narrow-intervals: Its intervals are too narrow.
worry.influential-rows: A few rows sway it.
worry.collinearity: Some predictors overlap.
worry.few-events: There are few events to learn from.
worry.misspecified: Its assumptions fit the data poorly.
worry.singular-fit: Part of a model is not supported by the data.
worry.separation: The columns fix some outcomes exactly.
worry.short-series: The series is short.
worry.known-in-advance: It needs future values.
worry.assessment-incomplete: The test of the choice is incomplete.
worry.biased-segment: It is biased for some segments.
worry.kept-term: It lacks a term that another entry keeps.
worry.post-selection: The holdout gave no intervals.
worry.optimistic-folds: The usual test was too easy.
worry.closed-times: Some rows were set aside.
worry.outlier: A value looks wrong.
worry.incomplete-period: The last period looks incomplete.

# Page one's words for a finding whose own are technical, by its key. They take its facts, and hold no HTML
plain.dependent-rows.copies: Many are copies, and only {rows:,} differ. Each row was tested together with its copies.
plain.dependent-rows.groups: They come in {groups:,} groups, so the choice rests on tested predictions alone.
plain.dependent-rows.serial: One miss tends to be followed by a like one, so some pattern over time is left unused.
plain.dependent-rows.means: Rows of one group tend to be missed in the same direction.
plain.optimistic-folds.group: >-
  It let the model learn from other rows of the same {columns}. The error above is for a new one. To choose a model for
  new ones, set `data.group` to {setting} and run again.
plain.optimistic-folds.together: >-
  Rows that agree in {columns} seem to come from one source, and it let the model learn from them. The error above is
  for a new source. To choose a model for new ones, set `cv.together` to [{setting}] and run again.
plain.optimistic-folds.time: >-
  It let the model learn from later rows, and the response drifts along {columns}. The error above is for the future. To
  choose a model for that, set `data.time` to {setting} and run again.
plain.no-better-than-constant: >-
  On rows that it had not seen, it was not clearly better than giving every row the same prediction.
plain.small-gain: >-
  The columns carry some information, but on unseen rows it was not clearly better than one prediction for all.
plain.no-better-than-last-value: On rows that it had not seen, it was not clearly better than repeating the last value.
plain.outside-confidence-set: The gap is more than chance would explain.
plain.benchmark-ahead: The error score of {name}, which was not allowed to win, is {share:.0%} lower.
plain.unstable-choice.columns: Most repeats on half of the data left out {columns}, so other data may well do so too.
plain.rules-disagree.bands: The scores of fit and the tests of prediction favour different models. The tests decided.
plain.overdispersion.poisson: >-
  They vary {ratio:.1f} times as much as {name} assumes, so the choice rests on tested predictions alone.
plain.overdispersion.binomial: >-
  They vary {ratio:.1f} times as much as {name} assumes, so the choice rests on tested predictions alone.
plain.overdispersion.chosen: >-
  They vary {ratio:.1f} times as much as the chosen model assumes. Its averages may be sound, but extremes are likelier
  than it says.
plain.residual-spread: >-
  Beyond what it allows for, its misses are {ratio:.1f} times as large for some sizes of prediction as for others.
plain.residual-shape: Do not judge the worst case from the average miss, and look for rows with wrong values.
plain.miscalibrated: >-
  Predictions of some sizes run too high, and others too low. The plot of observed against predicted shows which.
plain.influential-rows: "Check the data in these rows: {rows}."
plain.collinearity: Predictions hold, but the effects of {terms} cannot be told apart from the others.
plain.few-events: With so few, it probably overstates how much each column matters.
plain.misspecified: Trust its tested errors more than its scores of fit.
plain.singular-fit.random: >-
  Its predictions are sound, but it allows for more kinds of difference between the groups of {groups} than the data
  show.
plain.separation: That happens when a rare label has only one outcome, for example. It ruled out {names}.
plain.separation.chosen: >-
  That happens when a rare label has only one outcome, for example. The data cannot tell how large such an effect is.
  Make sure that every column is known before the outcome.
plain.assessment-incomplete: In {count} of {total} repeats no model could be chosen, so the figures above are less sure.
plain.assessment-incomplete.estimate: >-
  It could not be repeated without the tested rows, so the figures above may be too good.

# Limits
limits.title: Limits
limits.among: The choice is among {count:candidate|candidates}. A better model may never have been proposed.
limits.ahead: >-
  The model uses lags, and every score here is for predicting {count:step|steps} ahead from actual earlier values.
  Forecasts further ahead will be worse.
limits.like_these: The scores hold for data like these. They say nothing of another population or of a changed process.
limits.causes: A term that helps to predict need not be a cause, and a term that was left out may still have an effect.
limits.no_cv: Nothing was cross-validated, so the ranking rests wholly on the likelihood’s assumptions.
limits.independent: >-
  Rows were taken to be independent. If they belong together in groups or in time, the scores may be too good.
limits.lost: >-
  Some rows had missing or unusable values and were dropped. If they differ from the rest, the model is biased.
limits.filled: >-
  Gaps were filled with a typical value and a flag. The model assumes that values will go missing for the same reasons
  as before.
limits.stepwise: A stepwise search follows one path, and can miss the best subset.
limits.se: Folds share their training rows, so standard errors from cross-validation are a guide and not a formal test.
limits.horizon: >-
  Every score is for forecasts of up to {count:step|steps} ahead. Forecasts further ahead were not tested, and will be
  worse.

# Reproducing and signing
reproduce.title: Reproducing this run
reproduce.intro: >-
  The record, <code>decision.json</code>, is attached to the PDF. It holds every number here, the spec and every check.
  <code>parsimony verify RUN</code> recomputes the decision and names any difference.
reproduce.fits: >-
  Every number here comes from the run’s record, which is attached to the PDF as <code>decision.json</code>. To
  reproduce it, pass the same fits to <code>compare</code> again.
reproduce.flow_run: Prefect flow run
reproduce.data_fingerprint: Data fingerprint
reproduce.spec_fingerprint: Spec fingerprint
reproduce.seed: Seed
reproduce.versions: Versions
reproduce.spec: Spec
reproduce.defaults: Keys at their defaults are left out, and long parts are cut. decision.json has the whole spec.
signoff.title: Sign-off
signoff.statement: >-
  I have read the report of run {run}, with its findings and limits. For the intended use, “{chosen}” is
signoff.accepted: accepted
signoff.conditions: accepted with conditions
signoff.rejected: not accepted
signoff.name: Name
signoff.signature: Signature
signoff.date: Date
signoff.reviewer: Reviewer
signoff.remarks: Conditions
signoff.held: >-
  I have read the report of run {run}, which is held because its data are suspect. <b>Signing puts no model into
  use:</b> “{serving}” stays in force as it was fitted before this run. I find that
signoff.data_wrong: the data must be put right
signoff.data_right: the change in the data is real

# The review
review.title: "Appendix: for a model-risk review"
review.intro: >-
  This table sets the record beside topics of SR 26-2, the US banking agencies’ guidance on model risk management, and
  of TRIPOD+AI, the reporting guideline for clinical prediction models. It shows where to look. It is not a full
  checklist, and whether either is met is for a person to judge.
review.topic: Topic
review.here: What this report gives
review.yours: What a person must supply
review.nothing: Nothing in this run.
review.purpose.topic: Purpose and use
review.purpose.asked_by: SR 26-2, TRIPOD+AI
review.purpose.here: The purpose as the spec states it, on page one.
review.purpose.yours: The intended use, users and population, and how much depends on the model.
review.data.topic: Data, sample size and missing values
review.data.asked_by: SR 26-2, TRIPOD+AI
review.data.here: The source, how it was read, and every lost row.
review.data.yours: How the data were collected and defined, and why they are enough and represent the intended use.
review.method.topic: Development and conceptual soundness
review.method.asked_by: SR 26-2, TRIPOD+AI
review.method.here: The alternatives, the rules and their numbers.
review.method.yours: >-
  Why these candidates and predictors make sense in the field, and whether each is known at the time of use.
review.specification.topic: The model and its limitations
review.specification.asked_by: SR 26-2, TRIPOD+AI
review.specification.here: The model’s form, its fit and the general limits.
review.specification.yours: The limits that matter for this use, and the controls that answer them.
review.performance.topic: Performance and outcomes analysis
review.performance.asked_by: SR 26-2, TRIPOD+AI
review.performance.here: Error on unseen rows of the same data.
review.performance.yours: A test on outside data or real outcomes, and the error that is acceptable.
review.fairness.topic: Fairness
review.fairness.asked_by: TRIPOD+AI
review.fairness.yours: Performance within the groups of people affected.
review.fairness.here: Error and calibration within each value of the columns that the spec names.
review.monitoring.topic: Ongoing monitoring
review.monitoring.asked_by: SR 26-2
review.monitoring.here: Changes since the last run, drift, and error on new rows.
review.monitoring.yours: A monitoring plan, with thresholds and who acts on them.
review.governance.topic: Governance and openness
review.governance.asked_by: SR 26-2, TRIPOD+AI
review.governance.here: The findings, the software versions, the spec and the means to reproduce the run.
review.governance.yours: >-
  Effective challenge and an inventory entry; for a study, ethics, funding, protocol and access to the data.

# The glossary
glossary.title: "Appendix: terms"
glossary.k.term: k
glossary.k.is: The number of parameters that a model estimates from the data, its spread included where it has one.
glossary.criteria.term: AIC, AICc, BIC
glossary.criteria.is: >-
  Scores that reward fit and charge for each parameter; lower is better. Only differences on the same rows mean
  anything. A candidate’s <i>delta</i> is its distance from the best.
glossary.weight.term: Akaike weight
glossary.weight.is: >-
  A candidate’s share of the support among those compared, worked out from the deltas. BIC weights are the same for BIC.
glossary.cv.term: Cross-validation (CV)
glossary.cv.is: The rows are split into <i>folds</i>, and each fold is predicted by a model that was fitted without it.
glossary.loss.term: Loss
glossary.loss.is: How far predictions fall from what happened; lower is better.
glossary.se.term: Standard error (SE)
glossary.se.is: How much a figure would vary by chance. It follows the ± sign, and sets how many digits are shown.
glossary.constant.term: Constant prediction
glossary.constant.is: "The same prediction for every row, with no predictors: a yardstick that any useful model beats."
