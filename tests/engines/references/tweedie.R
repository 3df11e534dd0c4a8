source("preamble.R")
suppressMessages(library(mgcv))
# The profile likelihood: glm gives the means at each power, and ldTweedie the density.
tweedie <- function(formula, weigh = function(d) rep(1, nrow(d))) function(d) {
  d$w <- weigh(d); environment(formula) <- environment()
  at <- function(power) {
    m <- glm(formula, Tweedie(power, "log"), d, weights = w, control = list(epsilon = 1e-13, maxit = 100))
    density <- function(rho) sum(ldTweedie(m$y, fitted(m), rho = rho - log(d$w), theta = rep(qlogis(power - 1), nrow(d)),
      a = 1 + 1e-12, b = 2 - 1e-12)[, 1])
    m$best <- optimize(density, log(deviance(m) / nrow(d)) + c(-1, 1), maximum = TRUE, tol = 1e-7)$objective
    m
  }
  at(optimize(function(power) at(power)$best, c(1.15, 1.99), maximum = TRUE, tol = 1e-6)$maximum)
}
best <- function(m) structure(m$best, df = m$rank + 2)
emit(
  zeros = case(list(formula = "spread ~ x + g", family = "tweedie"), tweedie(spread ~ x + g), loglik = best),
  exposure = case(list(formula = "spread ~ x + z", family = "tweedie"), tweedie(spread ~ x + z + offset(log(size))),
    keys = list(exposure = "size"), loglik = best),
  no_zeros = case(list(formula = "amount ~ x", family = "tweedie"), tweedie(amount ~ x), loglik = best)
)
