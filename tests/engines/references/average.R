source("preamble.R")
parts <- list(list(name = "line", formula = "y ~ x + g", role = "benchmark"),
  list(name = "other", formula = "y ~ z", estimator = "LinearRegression", role = "benchmark"))
emit(
  two = case(list(average = list("line", "other")), function(d) list(lm(y ~ x + g, d), lm(y ~ z, d)), beside = parts,
    mean = function(m, te) (predict(m[[1]], te) + predict(m[[2]], te)) / 2, loglik = NULL)
)
