source("preamble.R")
library(nnet)
shares <- function(m, te) predict(m, te, type = "probs")
nominal <- function(formula) function(d) multinom(formula, d, trace = FALSE, reltol = 1e-15, maxit = 1000)
ordinal <- function(formula) function(d) polr(formula, d, control = list(reltol = 1e-15, maxit = 1000))
emit(
  multinomial = case(list(formula = "kind ~ x * z + g"), nominal(kind ~ x * z + g), mean = shares),
  splines = case(list(formula = "kind ~ ns(x, df = 3) + z", family = "multinomial"), nominal(kind ~ ns(x, df = 3) + z),
    mean = shares),
  ordinal = case(list(formula = "grade ~ x + z + g", family = "ordinal"), ordinal(grade ~ x + z + g),
    keys = list(order = grades), mean = shares)
)
