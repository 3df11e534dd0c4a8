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

# The table with `kind` and `grade`, as `with_classes` in tests/jobs.py.
grades <- c("poor", "fair", "good", "best")
with_classes <- function(d) {
  chance <- u(19, nrow(d)); odds <- exp(cbind(0, 0.8 * d$x, 0.3 - 0.7 * d$z)); p <- odds / rowSums(odds)
  d$kind <- factor(c("ash", "elm", "oak")[1 + (chance > p[, 1]) + (chance > p[, 1] + p[, 2])])
  d$grade <- factor(grades[1 + findInterval(0.8 * d$x - 0.5 * d$z + qlogis(chance), c(-1.2, 0, 1.2))], grades)
  d
}

# What every case of the conformance test holds. `keys` are further keys of the spec, and `beside` its other entries.
# `extra(table)` gives a list of further columns, which are written into the case.
described <- function(entry, beside, keys, rows, tolerance, columns, found, ...) Filter(Negate(is.null), list(
  entry = entry, beside = beside, keys = keys, rows = rows, columns = columns, tolerance = tolerance,
  k = attr(found, "df"), loglik = found[1], ...))
extended <- function(data, columns) { data[names(columns)] <- columns; data }

# An entry of a spec, and what R finds for it under squared error. Without a likelihood, give `loglik = NULL`.
# For a response of classes the loss is log loss, and `mean` gives a column for each class.
case <- function(entry, fit, keys = NULL, mean = response_mean, loglik = logLik, rows = 120, tolerance = 1e-5,
                 beside = NULL, extra = function(d) NULL) {
  columns <- extra(table(rows)); data <- extended(with_classes(table(rows)), columns); whole <- fit(data)
  response <- trimws(sub("~.*", "", c(entry$formula, beside[[1]]$formula)[1])); classes <- levels(data[[response]])
  loss <- function(te, m) if (is.null(classes)) (te[[response]] - m)^2 else -log(m[cbind(seq_len(nrow(te)), te[[response]])])
  described(entry, beside, keys, rows, tolerance, columns, if (!is.null(loglik)) loglik(whole), classes = classes,
    cv = cv(fit, loss, data = data, mean = mean), predictions = unname(as.vector(mean(whole, data[1:3, ]))))
}

# Likewise for a model of a series, over the time column t. `ahead(model, rows)` forecasts the rows that follow its own.
# The folds are the last blocks of `horizon` rows, and the predictions are those of the block after the table's end.
series_case <- function(entry, response, fit, ahead, keys = NULL, loglik = logLik, rows = 120, horizon = 6, folds = 3,
                        tolerance = 1e-5, beside = NULL, extra = function(d) NULL) {
  columns <- extra(table(rows + horizon)); data <- extended(table(rows + horizon), columns); whole <- fit(data[1:rows, ])
  e <- sapply(rows - horizon * (folds:1), function(origin) {
    te <- data[origin + 1:horizon, ]; base::mean((te[[response]] - ahead(fit(data[1:origin, ]), te))^2)
  })
  own <- list(response = response, data = list(time = "t"), horizon = horizon, cv = list(folds = folds, loss = "squared_error"))
  described(entry, beside, modifyList(own, as.list(keys)), rows, tolerance, columns, if (!is.null(loglik)) loglik(whole),
    cv = c(base::mean(e), sd(e) / sqrt(folds)), predictions = as.vector(ahead(whole, data[rows + 1:horizon, ])))
}
emit <- function(...) cat(toJSON(list(...), auto_unbox = TRUE, digits = 10, pretty = TRUE), "\n", sep = "")

# A censored time that x and z affect, in whole steps and so with ties.
follow_up <- function(d) {
  n <- nrow(d); event <- ceiling(12 * (-log(u(19, n)) / exp(0.5 * d$x - 0.4 * d$z))^0.8); leaves <- ceiling(40 * u(23, n))
  list(time = pmin(event, leaves), status = as.numeric(event <= leaves))
}
risk_at <- c(3.5, 8, 15)
# The Brier score of each row, under the weights that all rows give. Events come before the censoring of their time.
censored_brier <- function(data) {
  staying <- survival::survfit(survival::Surv(time - status / 2, 1 - status) ~ 1, data)
  before <- function(t) stepfun(staying$time, c(1, staying$surv))(t - 0.25)
  function(te, risks) rowMeans(sapply(seq_along(risk_at), function(j) {
    had <- te$time <= risk_at[j] & te$status == 1
    ifelse(had, 1 / before(te$time), (te$time >= risk_at[j]) / before(risk_at[j])) * (had - risks[, j])^2
  }))
}
# `risks(model, rows)` gives a column for each time.
survival_case <- function(entry, fit, risks, loglik = logLik, keys = NULL, rows = 120, tolerance = 1e-5) {
  columns <- follow_up(table(rows)); data <- extended(table(rows), columns); whole <- fit(data)
  own <- list(status = "status", risk_at = risk_at, cv = list(column = "fold"))
  described(entry, NULL, c(own, keys), rows, tolerance, columns, if (!is.null(loglik)) loglik(whole),
    cv = cv(fit, censored_brier(data), data = data, mean = risks), predictions = as.vector(risks(whole, data[1:3, ])))
}
