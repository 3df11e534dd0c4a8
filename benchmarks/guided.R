# Times leaps and step on a table that guided.py wrote, and prints for each its CPU seconds and its best AIC and BIC.
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])
gaussian <- arguments[2] == "gaussian"
fit <- function(formula) if (gaussian) lm(formula, table) else glm(formula, arguments[2], table)
report <- function(name, time, aic, bic) cat(name, time[["user.self"]] + time[["sys.self"]], aic, bic, "\n")
options(digits = 12)

if (gaussian && ncol(table) <= 41 && requireNamespace("leaps", quietly = TRUE)) {
  time <- system.time(found <- leaps::regsubsets(y ~ ., table, nvmax = ncol(table) - 1))
  flags <- summary(found)$which[, -1]
  fits <- c(list(fit(y ~ 1)), apply(flags, 1, function(row) fit(reformulate(colnames(flags)[row], "y"))))
  report("leaps", time, min(sapply(fits, AIC)), min(sapply(fits, BIC)))
}
scope <- reformulate(setdiff(names(table), "y"))
start <- if (gaussian) lm(y ~ 1, table) else glm(y ~ 1, arguments[2], table)
time <- system.time(ends <- lapply(c(2, log(nrow(table))), function(k) step(start, scope, k = k, trace = 0)))
report("step", time, AIC(ends[[1]]), BIC(ends[[2]]))
