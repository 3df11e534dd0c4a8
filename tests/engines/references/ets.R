source("preamble.R")
suppressMessages(library(forecast))

# ets() stops its simplex early, so its own likelihood is maximised further from where it stopped.
converged <- function(y, model, damped) {
  m <- ets(y, model, damped); parts <- m$components; n <- frequency(y)
  weights <- names(m$par) %in% c("alpha", "beta", "gamma", "phi")
  with_par <- function(p) {
    m$par <- p; states <- p[!weights]
    if (parts[3] != "N") states <- c(states, n * (parts[3] == "M") - sum(tail(states, n - 1)))
    found <- forecast:::pegelsresid.C(y, n, states, parts[1], parts[2], parts[3], damped, p["alpha"], p["beta"], p["gamma"], p["phi"], 1)
    m$states[] <- found$states; m$loglik <- -found$lik / 2; m
  }
  low <- ifelse(weights, ifelse(names(m$par) == "phi", 0.8, 1e-4), -Inf); high <- ifelse(weights, ifelse(names(m$par) == "phi", 0.98, 0.9999), Inf)
  with_par(optim(m$par, function(p) -with_par(p)$loglik, method = "L-BFGS-B", lower = low, upper = high,
    control = list(factr = 10, maxit = 2000, ndeps = rep(1e-6, length(m$par)), parscale = ifelse(abs(m$par) > 5, 10, 0.1)))$par)
}
ahead <- function(m, te) forecast(m, h = nrow(te), PI = FALSE)$mean
loglik <- function(m) structure(m$loglik, df = length(m$par) + 1)
sales <- function(d) list(sales = round(50 + cumsum(0.3 + d$v) + 6 * sin(pi * d$t / 2 + d$t / 90) + d$z, 4))
visits <- function(d) list(visits = round(80 * exp(cumsum(0.01 + d$v / 40) + sin(pi * d$t / 2 + d$t / 90) / 4 + d$z / 30), 4))
bending <- function(d) list(bending = round(100 + cumsum(stats::filter(d$v, 0.88, "recursive")) + 2 * d$z, 4))
quarterly <- list(data = list(season = 4))
emit(
  damped = series_case(list(ets = "AAdN"), "bending", function(d) converged(ts(d$bending), "AAN", TRUE), ahead,
    loglik = loglik, tolerance = 1e-4, extra = bending),
  additive = series_case(list(ets = "AAA"), "sales", function(d) converged(ts(d$sales, frequency = 4), "AAA", FALSE), ahead,
    keys = quarterly, loglik = loglik, tolerance = 1e-4, extra = sales),
  # After one season R's forecasts leave the recursion's, by a term in the error variance.
  multiplicative = series_case(list(ets = "MNM"), "visits", function(d) converged(ts(d$visits, frequency = 4), "MNM", FALSE), ahead,
    keys = quarterly, loglik = loglik, horizon = 4, tolerance = 1e-4, extra = visits)
)
