source("preamble.R")
suppressMessages(library(mgcv))
tight <- gam.control(mgcv.tol = 1e-10, newton = list(conv.tol = 1e-7))
additive <- function(formula, family = gaussian) function(d) gam(formula, family, d, control = tight)
sized <- function(value, k) structure(value, df = k)
lognormal_loglik <- function(m) logLik(m) - sum(m$y)
# mgcv's own takes a Pearson estimate of the scale. This is glm's, so that the two kinds of model compare.
gamma_loglik <- function(m) {
  scale <- deviance(m) / nobs(m)
  sized(sum(dgamma(m$y, 1 / scale, scale = fitted(m) * scale, log = TRUE)), sum(m$edf) + 1)
}
# By turns, theta by maximum likelihood and the smooth by UBRE.
negative_binomial <- function(formula) function(d) {
  m <- additive(formula, poisson)(d)
  for (turn in 1:10) m <- additive(formula, negbin(c(theta.ml(m$y, fitted(m), limit = 50, eps = 1e-9))))(d)
  m
}
near <- function(...) case(..., tolerance = 2e-4)
emit(
  gaussian = near(list(formula = "y ~ s(x) + s(z, k = 5) + g"),
    additive(y ~ s(x, bs = "cr") + s(z, k = 5, bs = "cr") + g)),
  # In one fold GCV has two minima, 2% apart, and mgcv finds the lower. That moves the CV loss by 0.3%.
  curves = case(list(formula = "amount ~ x + z + h", curves = TRUE),
    additive(amount ~ s(x, bs = "cr") + s(z, bs = "cr") + h), tolerance = 5e-4),
  lognormal = near(list(formula = "amount ~ s(x) + g", family = "lognormal"),
    additive(log(amount) ~ s(x, bs = "cr") + g),
    mean = function(m, te) exp(predict(m, te) + base::mean(resid(m)^2) / 2), loglik = lognormal_loglik),
  gamma = near(list(formula = "amount ~ s(x) + h", family = "gamma", link = "identity"),
    additive(amount ~ s(x, bs = "cr") + h, Gamma("identity")), loglik = gamma_loglik),
  binomial = near(list(formula = "hit ~ s(x, k = 5) + g"), additive(hit ~ s(x, k = 5, bs = "cr") + g, binomial), rows = 300),
  poisson = near(list(formula = "count ~ s(x) + z", family = "poisson"),
    additive(count ~ s(x, bs = "cr") + z + offset(log(size)), poisson), keys = list(exposure = "size")),
  negative_binomial = near(list(formula = "spread ~ s(x, k = 5)", family = "negative_binomial"),
    negative_binomial(spread ~ s(x, k = 5, bs = "cr")), loglik = function(m) sized(logLik(m)[1], sum(m$edf) + 1))
)
