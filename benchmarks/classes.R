# Ranks and cross-validates models of classes with nnet or MASS, on a table that classes.py wrote.
# Prints the seconds, and then each model's log-likelihood and CV loss.
suppressMessages({library(nnet); library(MASS)})
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1], stringsAsFactors = TRUE)
formulas <- lapply(arguments[-(1:3)], as.formula)
fit <- if (arguments[2] == "ordinal") function(f, d) polr(f, d) else function(f, d) multinom(f, d, trace = FALSE)

scored <- function(formula) {
  losses <- numeric(nrow(table))
  for (rows in split(seq_len(nrow(table)), table$fold)) {
    shares <- predict(fit(formula, table[-rows, ]), table[rows, ], type = "probs")
    losses[rows] <- -log(shares[cbind(seq_along(rows), table$y[rows])])
  }
  c(logLik(fit(formula, table)), mean(losses))
}

invisible(fit(formulas[[1]], head(table, 200)))
seconds <- numeric(as.integer(arguments[3]))
for (run in seq_along(seconds))
  seconds[run] <- sum(system.time(found <- sapply(formulas, scored))[c("user.self", "sys.self")])
cat(median(seconds), sprintf("%.10g", found), "\n")
