# For series.py: Rscript series.R SERIES.json. Prints each series' forecasts by the forecast package, as JSON.
suppressMessages({library(forecast); library(jsonlite)})
found <- lapply(fromJSON(commandArgs(TRUE)[1], simplifyDataFrame = FALSE), function(series) {
  y <- ts(series$past, frequency = series$season); h <- length(series$future); start <- proc.time()
  each <- list(ets = forecast(ets(y), h, level = 95), arima = forecast(auto.arima(y), h, level = 95), theta = thetaf(y, h, level = 95))
  list(seconds = sum((proc.time() - start)[1:2]), methods = lapply(each, function(f) list(
    form = f$method, loglik = f$model$loglik, prediction = as.vector(f$mean), low = as.vector(f$lower), high = as.vector(f$upper))))
})
cat(toJSON(found, auto_unbox = TRUE, digits = 10, null = "null"))
