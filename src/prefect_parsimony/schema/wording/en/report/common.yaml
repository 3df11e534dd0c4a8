# Words that several parts of a report share.

# Small words and punctuation
language: en
kicker: Model selection report
contents: Contents
chosen: chosen
term: Term
quoted: “{name}”
comma: ", "
stop: .
and_more: " and {count} more"
omitted: See decision.json for {count} more.
off_scale: An arrow marks a value off the scale.
family_and_link: "{family}, {link} link"
names.as_chosen: the chosen terms
names.benchmark: benchmark
names.no_predictors: no predictors
names.column: "{name}"
names.lagged: earlier values of {name}
names.terms: "{count:term|terms}"
names.curved: "{terms}, {count} curved"
kind.constant: a constant prediction
kind.gaussian.identity: a linear regression
kind.binomial.logit: a logistic regression
kind.family: a {family} model
kind.poisson.log: a Poisson regression
kind.negative_binomial.log: a negative binomial regression
kind.gamma.log: a gamma regression
kind.ordinal.logit: an ordinal regression
kind.inverse_gaussian.log: an inverse Gaussian regression
kind.additive: additive trees
kind.boosted: boosted trees
kind.forest: a random forest
kind.with: "{kind} with {traits}"
kind.with.curves: curves
kind.with.random: random effects
kind.with.zeros: extra zeros
kind.with.lasso: a lasso penalty
kind.with.ridge: a ridge penalty
kind.with.elastic_net: an elastic-net penalty
kind.and: " and "
kind.on: "{kind} on {columns}"
kind.on_many: "{kind} on {count} columns"

# The names of codes
criterion.aic: AIC
criterion.aicc: AICc
criterion.bic: BIC
criterion.qaic: QAIC
criterion.qaicc: QAICc
family.gaussian: Gaussian
family.lognormal: lognormal
family.gamma: gamma
family.inverse_gaussian: inverse Gaussian
family.binomial: binomial
family.poisson: Poisson
family.negative_binomial: negative binomial
family.multinomial: multinomial
family.ordinal: ordinal
family.tweedie: Tweedie
family.quasi_poisson: quasi-Poisson
family.quasi_binomial: quasi-binomial
parameter.alpha: alpha (level)
parameter.beta: beta (trend)
parameter.gamma: gamma (season)
parameter.phi: phi (damping)
parameter.power: Tweedie power
parameter.extra_zeros: mean chance of an extra zero
loss.squared_error: mean squared error
loss.absolute_error: mean absolute error
loss.log_loss: log loss
loss.brier: Brier score
loss.poisson_deviance: Poisson deviance
loss.gamma_deviance: gamma deviance
loss.auc: 1 − AUC
loss.rmse: root mean squared error (RMSE)
loss.log_score: log score
loss_is.squared_error: >-
  Mean squared error is in the response’s units squared. Its square root, the RMSE, counts large misses for more, so it
  exceeds the average miss on the same rows.
loss_is.absolute_error: Mean absolute error is the average miss, in the response’s own units.
loss_is.log_loss: >-
  Log loss judges predicted probabilities, and punishes confident mistakes most. An even guess scores 0.69 among two
  outcomes, 1.10 among three, and more among more.
loss_is.brier: >-
  The Brier score is the mean squared error of predicted probabilities. For a yes-or-no response, a coin toss scores
  0.25.
loss_is.poisson_deviance: Poisson deviance suits counts, allowing a larger miss where the expected count is larger.
loss_is.gamma_deviance: Gamma deviance judges each miss in proportion to the predicted amount.
loss_is.auc: 1 − AUC is how often an event is ranked below a non-event. Guessing scores 0.5.
loss_is.log_score: >-
  The log score judges the whole predicted distribution. It can be negative, and only differences between models mean
  anything.
headline.mae: Average miss
headline.points: Average miss, in percentage points
headline.auc: AUC
headline.lift: Lift of the highest-rated rows
headline.right: Named rightly

# Figures: axes, rows, keys and captions
axis.delta: "{criterion} above the best"
axis.delta_compressed: "{criterion} above the best (compressed above 10)"
axis.cv: Cross-validated loss
axis.cv_of: Cross-validated {loss}
axis.k: Parameters, k
axis.k_or_estimator: Parameters, k (models without one stand at the right)
axis.position: Position in the list of candidates
axis.estimate: Estimate
axis.standardised: Per standard deviation
axis.low: "{level} from"
axis.high: "{level} to"
axis.importance_share: Share of the importance
axis.kept_in: Kept in half-samples
axis.interval: "{level} interval"
axis.p_value: p-value
axis.drift: Population stability index
axis.rows: Rows
axis.predicted: Predicted
axis.observed: Observed
axis.fitted: Fitted value
axis.residual: Standardised residual
axis.normal: Normal quantile
axis.quantile_residual: Quantile residual
axis.holdout_estimate: On the holdout
axis.cv_rmse: Cross-validated RMSE
axis.of_rows: Of rows
axis.actual: Actual
axis.expected: Expected
axis.actual_expected: Actual / expected
axis.lift: Lift
axis.false_alarms: Non-events flagged
axis.caught: Events flagged
axis.step: Steps ahead
axis.origin: First time forecast
axis.miss: Average miss
axis.lag: Lag
axis.autocorrelation: Autocorrelation of the residuals
axis.excess: Error above the best, %
series.constant: A constant prediction
key.others: others
key.delta_band: delta band
key.one_se_band: one-SE band
key.beyond: off the scale
key.observed: observed, in bins
key.actual: actual
key.forecast: forecast
key.interval: "{level} interval"
key.model: the model
key.last_value: last value
key.last_season: last season
key.chance: within chance
plot.criteria: >-
  <b>The criterion against complexity; lower is better.</b> The band holds those that the criterion cannot separate.
plot.losses: >-
  <b>Cross-validated loss against complexity; lower is better.</b> Any lines span one standard error each way.
plot.curves: >-
  <b>Fitted curves, the chosen model’s first and boldest.</b> A good curve follows the points without chasing each one.
plot.calibration: <b>Observed against predicted.</b> Points near the diagonal are good.
plot.residuals: <b>Residuals in bins.</b> Means near zero and even spreads are good.
plot.quantiles: <b>The residuals’ shape.</b> On the diagonal it is what the family expects.
plot.roc: >-
  <b>The ROC curve: what each cut-off catches, and at what cost.</b> Nearer the top left is better; the diagonal is a
  random order.
plot.by_class: >-
  <b>Calibration by class: how often it occurred against its predicted chance,</b> for at most six classes. Lines near
  the diagonal are good.
plot.series: The series, with its forecast and interval.
plot.by_step: <b>The error by step ahead; lower is better.</b> A useful model stays below the baselines.
plot.by_origin: >-
  <b>The error from each origin; lower is better.</b> A rise at the end means that the series has become harder to
  forecast.
plot.autocorrelation: >-
  <b>How much each one-step miss resembles earlier ones.</b> Bars inside the band are good; a long one is a pattern that
  the model leaves unused.
plot.last_forecast: <b>What was forecast, and what happened.</b> Points near the line and inside the interval are good.
