source("preamble.R")
suppressMessages(library(forecast))
visits <- function(d) list(visits = round(80 * exp(cumsum(0.01 + d$v / 40) + sin(pi * d$t / 2) / 4 + d$z / 30), 4))
ahead <- function(y, te) thetaf(y, h = nrow(te))$mean
# thetaf() counts no parameters. They are alpha, the first level, the drift, sigma and three seasonal factors.
emit(
  seasonal = c(k = 7, series_case(list(theta = TRUE), "visits", function(d) ts(d$visits, frequency = 4), ahead,
    keys = list(data = list(season = 4)), loglik = NULL, tolerance = 1e-4, extra = visits))
)
