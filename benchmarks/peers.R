# Times MuMIn and leaps on a table that speed.py wrote. Neither cross-validates.
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])
gaussian <- arguments[2] == "gaussian"

if (requireNamespace("MuMIn", quietly = TRUE)) {
  options(na.action = "na.fail")
  few <- table[c(head(setdiff(names(table), "y"), 11), "y")]
  full <- if (gaussian) lm(y ~ ., few) else glm(y ~ ., binomial, few)
  seconds <- system.time(ranked <- suppressMessages(MuMIn::dredge(full)))[["elapsed"]]
  cat(sprintf("  dredge  %.3g ms each, timed on %d subsets\n", 1000 * seconds / nrow(ranked), nrow(ranked)))
}
if (gaussian && requireNamespace("leaps", quietly = TRUE)) {
  seconds <- system.time(for (run in 1:20) leaps::regsubsets(y ~ ., table, nvmax = ncol(table) - 1))[["elapsed"]]
  cat(sprintf("  leaps   %.3g ms in all, for the best subset of each size\n", 1000 * seconds / 20))
}
