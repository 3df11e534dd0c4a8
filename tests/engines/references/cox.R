source("preamble.R")
library(survival)
risks <- function(m, te) t(sapply(seq_len(nrow(te)), function(i)
  1 - summary(survfit(m, te[i, ]), times = risk_at, extend = TRUE)$surv))
cox <- function(right, ...) survival_case(list(formula = paste("time ~", right), ...),
  function(d) coxph(formula(paste("Surv(time, status) ~", right)), d, model = TRUE), risks)
emit(
  efron = cox("x * z + g"),
  strata = cox("ns(x, df = 3) + z + strata(g) + strata(h)", family = "cox")
)
