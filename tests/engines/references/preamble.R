# What every engine's reference script starts from. `table` builds the same rows as tests/jobs.py.
suppressMessages({library(MASS); library(splines); library(jsonlite)})
u <- function(p, n) ((1:n)^2 * sqrt(p)) %% 1
table <- function(n = 120) within(data.frame(fold = 1:n %% 5, t = 1:n), {
  x <- 4 * u(2, n) - 2; z <- qnorm(u(3, n)); v <- qnorm(u(5, n)); size <- 1 + floor(9 * u(11, n))
  g <- c("a", "b", "c")[1 + floor(3 * u(7, n))]; h <- c("p", "q")[1 + floor(2 * u(17, n))]
  y <- 8 + x + z / 2 + qnorm(u(13, n)); amount <- qgamma(u(13, n), 8) / 8 * exp(1 + 0.3 * x)
  count <- qpois(u(13, n), exp(1.5 + 0.3 * x)); spread <- qnbinom(u(13, n), 2, mu = exp(1.5 + 0.3 * x))
  hit <- as.numeric(u(13, n) < plogis(0.6 * x - 1)); won <- qbinom(u(13, n), size, plogis(0.6 * x - 1))
})
d <- table()
response_mean <- function(m, te) predict(m, te, type = "response")

# fit(train) gives a model, loss(test, mean) each row's loss, and w weighs the rows.
cv <- function(fit, loss, w = rep(1, nrow(data)), data = d, mean = response_mean) {
  e <- sapply(split(seq_len(nrow(data)), data$fold), function(i)
    weighted.mean(loss(data[i, ], mean(fit(data[-i, ]), data[i, ])), w[i]))
  s <- tapply(w, data$fold, sum); m <- weighted.mean(e, s)
  c(m, sqrt(weighted.mean((e - m)^2, s) / (length(e) - 1)))
}

# One case of the conformance test: an entry of a spec, and what R finds for it under squared error.
# `keys` are further keys of the spec, and `beside` its other entries. Without a likelihood, give `loglik = NULL`.
case <- function(entry, fit, keys = NULL, mean = response_mean, loglik = logLik, rows = 120, tolerance = 1e-5,
                 beside = NULL) {
  data <- table(rows); whole <- fit(data); response <- trimws(sub("~.*", "", c(entry$formula, beside[[1]]$formula)[1]))
  found <- if (is.null(loglik)) NULL else loglik(whole)
  Filter(Negate(is.null), list(
    entry = entry, beside = beside, keys = keys, rows = rows, tolerance = tolerance, k = attr(found, "df"), loglik = found[1],
    cv = cv(fit, function(te, m) (te[[response]] - m)^2, data = data, mean = mean),
    predictions = unname(as.vector(mean(whole, data[1:3, ])))))
}
emit <- function(...) cat(toJSON(list(...), auto_unbox = TRUE, digits = 10, pretty = TRUE), "\n", sep = "")
