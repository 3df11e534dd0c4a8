source("preamble.R")
suppressMessages(library(glmnet))
glmnet.control(thresh = 1e-20, maxit = 1e7, epsnr = 1e-12, mxitnr = 200)

# glmnet at one lambda. k is the trace of the hat matrix on the columns that are left, with the intercept and variance.
penalised <- function(entry, right, response, family = "gaussian", keys = NULL, rows = 120,
                      offset = function(d) NULL, mean = function(m, eta) eta) {
  alpha <- switch(entry$penalty, lasso = 1, ridge = 0, entry$alpha)
  x <- function(d) model.matrix(right, d, xlev = list(g = c("a", "b", "c"), h = c("p", "q")))[, -1]
  eta <- function(m, d) drop(predict(m, x(d), newoffset = offset(d)))
  fit <- function(d) {
    m <- glmnet(x(d), response(d), family, alpha = alpha, lambda = entry$lambda, offset = offset(d))
    m$variance <- base::mean((response(d) - eta(m, d))^2)
    m
  }
  d <- table(rows); whole <- fit(d); mu <- mean(whole, eta(whole, d)); normal <- family == "gaussian"
  spread <- function(v) sqrt(base::mean((v - base::mean(v))^2))
  w <- switch(family, gaussian = rep(1, rows), binomial = mu * (1 - mu), poisson = mu) / rows
  left <- x(d)[, as.vector(whole$beta != 0), drop = FALSE]
  left <- scale(left, apply(left, 2, weighted.mean, w), apply(left, 2, spread))
  values <- eigen(crossprod(left * sqrt(w)))$values
  ridge <- entry$lambda * (1 - alpha) / if (normal) spread(response(d)) else 1
  found <- case(entry, fit, keys, function(m, te) mean(m, eta(m, te)), loglik = NULL, rows = rows)
  c(found, k = 1 + normal + sum(values / (values + ridge)))
}
terms <- ~ x + z + v + g + h
entry <- function(response, ...) list(formula = paste(response, "~ x + z + v + g + h"), ...)
y <- function(d) d$y
hit <- function(d) d$hit
logistic <- function(m, eta) plogis(eta)
counts <- function(...) penalised(entry("count", family = "poisson", ...), terms, function(d) d$count, "poisson",
  list(exposure = "size"), offset = function(d) log(d$size), mean = function(m, eta) exp(eta))
emit(
  lasso = penalised(entry("y", penalty = "lasso", lambda = 0.08), terms, y),
  ridge = penalised(entry("y", penalty = "ridge", lambda = 0.7), terms, y),
  elastic_net = penalised(entry("y", penalty = "elastic_net", alpha = 0.3, lambda = 0.2), terms, y),
  lognormal = penalised(entry("amount", family = "lognormal", penalty = "lasso", lambda = 0.02), terms,
    function(d) log(d$amount), mean = function(m, eta) exp(eta + m$variance / 2)),
  binomial_lasso = penalised(entry("hit", penalty = "lasso", lambda = 0.02), terms, hit, "binomial", mean = logistic),
  binomial_ridge = penalised(entry("hit", penalty = "ridge", lambda = 0.1), terms, hit, "binomial", mean = logistic),
  poisson_lasso = counts(penalty = "lasso", lambda = 0.3),
  poisson_elastic_net = counts(penalty = "elastic_net", alpha = 0.5, lambda = 0.4)
)
