source("preamble.R")
emit(
  least_squares = case(list(formula = "y ~ x + z + g", estimator = "LinearRegression"),
    function(d) lm(y ~ x + z + g, d), loglik = NULL),
  poisson = case(list(formula = "count ~ x + z", estimator = "PoissonRegressor", params = list(alpha = 0, tol = 1e-10)),
    function(d) glm(count ~ x + z + offset(log(size)), poisson, d), keys = list(exposure = "size"), loglik = NULL),
  classes = case(list(formula = "kind ~ x + z", estimator = "LogisticRegression", params = list(C = 1e12, tol = 1e-10)),
    function(d) nnet::multinom(kind ~ x + z, d, trace = FALSE, reltol = 1e-15),
    mean = function(m, te) predict(m, te, type = "probs"), loglik = NULL)
)
