# Censored times.
family.cox: Cox
family.weibull: Weibull
family.loglogistic: log-logistic
parameter.scale: scale of the error in the log of the time
role.status: Says whose time ended with the event.
data.response.censored: The time “{name}”, which ends with the event where {status} is “{event}”, and is censored elsewhere.
survival.response: "{name}, until {status} = {event}"
survival.events: "Events: {events}."
survival.overall: "The Kaplan-Meier risk by {time} is {risk}."
effects.unit.censored: Risk by {name} {time}
effects.subject.censored: the risk by {time}
scale.log_hazard: Estimates are on the log of the hazard, the rate at which the event comes among those still at risk.
scale.log_time: Estimates are on the log of the time until the event, so a larger one means a lower risk.
ratio.time.title: Time ratio
ratio.time.range: Time ratio between
ratio.time.is: One unit more of a term multiplies the time until the event by its time ratio.
headline.concordance: Concordance
measure.concordance.name: Concordance
measure.concordance.is: How often, of two rows, the one whose event came first had the higher risk.
quality.concordance: Of two cases, it gives the higher risk to the one whose event comes first {share} of the time
survival.quality: >-
  That is a concordance of {figure}, where guessing scores 0.50. By {name} {time} it expected the event in {predicted} of
  the rows, and the Kaplan-Meier estimate is {observed}.
survival.by: Risk by
survival.followed: Still at risk
survival.brier_without: Without predictors
survival.caption.times: >-
  The observed risk is the Kaplan-Meier estimate. The Brier score weights each row by the inverse of its chance of still
  being followed, and lower is better.
survival.time: by {time}
survival.group.lowest: lowest risk
survival.group.highest: highest risk
survival.group.low: low
survival.group.middle: middle
survival.group.high: high
survival.group.all: all rows
survival.risk: Risk of the event
plot.risk_groups: >-
  <b>Curves by risk group.</b> The steps are Kaplan-Meier's, and the smooth pale lines are the model's, out of fold.
  Pairs that stay together, and groups that lie apart, are good.
plot.risk_calibration: <b>Observed against predicted risk,</b> in groups of rows. Points near the diagonal are good.
survival.hazards: >-
  The test of proportional hazards gives p {p} for all terms together, and its lowest value, p {lowest}, for {term}. A
  small p means an effect that changes with time.
survival.hazards_alone: The test of proportional hazards gives p {p}. A small p means an effect that changes with time.
worry.changing-hazards: An effect changes with time, which this model does not allow for.
worry.follow-up: Few rows were followed until the last time.
