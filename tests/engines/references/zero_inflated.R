source("preamble.R")
suppressMessages(library(pscl))
tight <- zeroinfl.control(reltol = 1e-15)
inflated <- function(formula, dist) function(d) zeroinfl(formula, d, dist = dist, control = tight)
emit(
  poisson = case(list(formula = "spread ~ x + g", family = "poisson", zero = "~ x"),
    inflated(spread ~ x + g | x, "poisson"), rows = 300),
  exposure = case(list(formula = "spread ~ x", zero = "~ 0 + h"),
    inflated(spread ~ x + offset(log(size)) | 0 + h, "poisson"), keys = list(exposure = "size"), rows = 300),
  # pscl drifts toward a zero part that vanishes, and stops a little short.
  negative_binomial = case(list(formula = "spread ~ x + z", family = "negative_binomial", zero = "~ 1"),
    inflated(spread ~ x + z | 1, "negbin"), rows = 300, tolerance = 1e-4)
)
