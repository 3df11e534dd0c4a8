source("preamble.R")
suppressMessages(library(forecast))
tight <- list(reltol = 1e-13, maxit = 1000)
sticky <- function(d) list(sticky = round(20 + d$x + as.vector(arima.sim(list(ar = 0.7, ma = 0.4), nrow(d), innov = d$v, n.start = 2, start.innov = c(0, 0))), 4))
sales <- function(d) list(sales = round(50 + cumsum(0.3 + d$v) + 6 * sin(pi * d$t / 2) + 2 * d$z, 4))
plain <- function(m, te) forecast(m, h = nrow(te))$mean
quarterly <- list(data = list(season = 4))
# The first origin gives an AR(1), whose coefficient serves the later ones, which estimate only the mean again.
carried <- function(d, first = 102, rows = 120) {
  if (nrow(d) %in% c(first, rows)) return(auto.arima(d$sticky, optim.control = tight))
  ar <- coef(arima(d$sticky[1:first], c(1, 0, 0), optim.control = tight))[["ar1"]]
  Arima(d$sticky, c(1, 0, 0), fixed = c(ar, NA), transform.pars = FALSE, optim.control = tight)
}
emit(
  regressors = series_case(list(arima = c(1, 0, 1), formula = "sticky ~ x + z"), "sticky",
    function(d) Arima(d$sticky, c(1, 0, 1), xreg = cbind(x = d$x, z = d$z), optim.control = tight),
    function(m, te) forecast(m, xreg = cbind(x = te$x, z = te$z))$mean, tolerance = 1e-4, extra = sticky),
  seasonal = series_case(list(arima = c(1, 1, 1), seasonal = c(1, 0, 0), drift = TRUE), "sales",
    function(d) Arima(ts(d$sales, frequency = 4), c(1, 1, 1), c(1, 0, 0), include.drift = TRUE, optim.control = tight),
    plain, keys = quarterly, tolerance = 1e-4, extra = sales),
  automatic = series_case(list(arima = "auto"), "sticky",
    carried, plain, tolerance = 1e-4, extra = sticky)
)
