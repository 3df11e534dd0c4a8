source("preamble.R")
suppressMessages(library(betareg))
shares <- function(d) list(share = round(qbeta(u(13, nrow(d)), 9 * plogis(0.7 * d$x - 1), 9 * plogis(1 - 0.7 * d$x)), 6))
beta <- function(formula, ...) function(d) betareg(formula, d, control = betareg.control(fstol = 1e-12), ...)
emit(
  plain = case(list(formula = "share ~ x + g", family = "beta"), beta(share ~ x + g), extra = shares),
  curved = case(list(formula = "share ~ ns(x, df = 3) + z * h", family = "beta"), beta(share ~ ns(x, df = 3) + z * h),
    extra = shares)
)
