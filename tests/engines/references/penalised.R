source("preamble.R")
suppressMessages(library(glmnet))
glmnet.control(thresh = 1e-20, maxit = 1e7, epsnr = 1e-12, mxitnr = 200)

# glmnet at one lambda. k is the trace of the hat matrix on the columns that are left, with the intercept and variance.
penalised <- function(entry, right, response, family = "gaussian", keys = NULL, rows = 120,
                      offset = function(d) NULL, weights = function(d) rep(1, nrow(d)),
                      mean = function(m, eta) eta) {
  alpha <- switch(entry$penalty, lasso = 1, ridge = 0, entry$alpha)
  x <- function(m, d) model.matrix(m$terms, d, xlev = m$levels)[, -1]
  eta <- function(m, d) drop(predict(m, x(m, d), newoffset = offset(d)))
  fit <- function(d) {
    frame <- model.frame(right, d)
    m <- glmnet(model.matrix(right, frame)[, -1], response(d), family, weights(d), offset(d), alpha,
                lambda = entry$lambda)
    m$terms <- attr(frame, "terms"); m$levels <- .getXlevels(m$terms, frame)
    m$variance <- base::mean((response(d) - eta(m, d))^2)
    m
  }
  predicted <- function(m, te) mean(m, eta(m, te))
  d <- table(rows); whole <- fit(d); mu <- predicted(whole, d); normal <- family == "gaussian"
  prior <- weights(d) / sum(weights(d))
  spread <- function(v) sqrt(sum(prior * (v - sum(prior * v))^2))
  w <- prior * switch(family, gaussian = 1, binomial = mu * (1 - mu), poisson = mu)
  left <- x(whole, d)[, as.vector(whole$beta != 0), drop = FALSE]
  left <- scale(left, apply(left, 2, weighted.mean, w), apply(left, 2, spread))
  values <- eigen(crossprod(left * sqrt(w)))$values
  ridge <- entry$lambda * (1 - alpha) / if (normal) spread(response(d)) else 1
  found <- case(entry, fit, keys, predicted, loglik = NULL, rows = rows)
  name <- sub(" ~.*", "", entry$formula)
  found$cv <- cv(fit, function(te, m) (te[[name]] - m)^2, weights(d), d, predicted)
  c(found, k = 1 + normal + sum(values / (values + ridge)))
}
terms <- ~ x + z + v + g + h
entry <- function(response, ...) list(formula = paste(response, "~ x + z + v + g + h"), ...)
y <- function(d) d$y
hit <- function(d) d$hit
logistic <- function(m, eta) plogis(eta)
counts <- function(...) penalised(entry("count", family = "poisson", ...), terms, function(d) d$count, "poisson",
  list(exposure = "size"), offset = function(d) log(d$size), mean = function(m, eta) exp(eta))
curves <- "~ poly(x, 8) + poly(z, 8) + poly(v, 8) + poly(t, 8)"
weighted <- function(...) penalised(..., keys = list(weights = "size"), weights = function(d) d$size)
emit(
  wide = penalised(list(formula = paste("y", curves), penalty = "lasso", lambda = 0.15), formula(curves), y, rows = 30),
  weighted = weighted(entry("y", penalty = "elastic_net", alpha = 0.5, lambda = 0.1), terms, y),
  lasso = penalised(entry("y", penalty = "lasso", lambda = 0.08), terms, y),
  ridge = penalised(entry("y", penalty = "ridge", lambda = 0.7), terms, y),
  lognormal = penalised(entry("amount", family = "lognormal", penalty = "lasso", lambda = 0.02), terms,
    function(d) log(d$amount), mean = function(m, eta) exp(eta + m$variance / 2)),
  binomial_lasso = penalised(entry("hit", penalty = "lasso", lambda = 0.02), terms, hit, "binomial", mean = logistic),
  binomial_ridge = weighted(entry("hit", penalty = "ridge", lambda = 0.1), terms, hit, "binomial", mean = logistic),
  poisson_elastic_net = counts(penalty = "elastic_net", alpha = 0.5, lambda = 0.4)
)
