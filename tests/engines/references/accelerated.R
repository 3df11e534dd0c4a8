source("preamble.R")
library(survival)
risks <- function(m, te) sapply(risk_at, psurvreg, predict(m, te, type = "lp"), m$scale, m$dist)
accelerated <- function(right, family) survival_case(list(formula = paste("time ~", right), family = family),
  function(d) survreg(formula(paste("Surv(time, status) ~", right)), d, dist = family), risks)
emit(
  weibull = accelerated("x * z + g", "weibull"),
  lognormal = accelerated("ns(x, df = 3) + z", "lognormal"),
  loglogistic = accelerated("x + z + h", "loglogistic")
)
