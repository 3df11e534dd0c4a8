source("preamble.R")
suppressMessages(library(MuMIn))
tight <- list(epsilon = 1e-12)
plain <- function(formula, family) function(d) glm(formula, family, d, control = tight)
# The log-likelihood that MuMIn's QAIC implies, which raises a dispersion below 1 to 1.
quasi_loglik <- function(m) {
  dispersion <- sum(resid(m, "pearson")^2) / m$df.residual; k <- m$rank + 1
  structure((2 * k - suppressWarnings(QAIC(m, chat = dispersion))) / 2, df = k)
}
emit(
  poisson = case(list(formula = "spread ~ x + g", family = "quasi_poisson"), plain(spread ~ x + g, poisson), loglik = quasi_loglik),
  exposure = case(list(formula = "count ~ x + z", family = "quasi_poisson"),
    plain(count ~ x + z + offset(log(size)), poisson), keys = list(exposure = "size"), loglik = quasi_loglik),
  binomial = case(list(formula = "hit ~ x + h", family = "quasi_binomial", link = "probit"),
    plain(hit ~ x + h, binomial("probit")), loglik = quasi_loglik)
)
