source("preamble.R")
suppressMessages({library(glmnet); library(survival)})
glmnet.control(thresh = 1e-20, maxit = 1e7, epsnr = 1e-12, mxitnr = 200)

# glmnet at one lambda with Efron's ties, and then the baseline of coxph with those coefficients held.
columns <- function(d) model.matrix(~ x + z + v + factor(g, c("a", "b", "c")), d)[, -1]
penalised <- function(strata, ...) {
  entry <- list(formula = paste("time ~ x + z + v + g", if (strata) "+ strata(h)"), ...)
  with_parts <- function(d, beta) cbind(d, eta = drop(columns(d) %*% beta), part = if (strata) d$h else "all")
  fit <- function(d) {
    y <- Surv(d$time, d$status)
    beta <- as.vector(glmnet(columns(d), if (strata) stratifySurv(y, d$h) else y, "cox", lambda = entry$lambda,
      alpha = switch(entry$penalty, lasso = 1, ridge = 0, entry$alpha), cox.ties = "efron")$beta)
    list(beta = beta, rows = with_parts(d, beta))
  }
  risks <- function(m, te) {
    te <- with_parts(te, m$beta)
    t(sapply(seq_len(nrow(te)), function(i) {
      held <- coxph(Surv(time, status) ~ eta, m$rows[m$rows$part == te$part[i], ], init = 1, iter.max = 0, model = TRUE)
      1 - summary(survfit(held, te[i, ]), times = risk_at, extend = TRUE)$surv
    }))
  }
  found <- survival_case(entry, fit, risks, loglik = NULL)
  c(found, k = sum(fit(extended(table(), found$columns))$beta != 0))
}
emit(
  lasso = penalised(FALSE, penalty = "lasso", lambda = 0.05),
  strata = penalised(TRUE, family = "cox", penalty = "lasso", lambda = 0.02)
)
