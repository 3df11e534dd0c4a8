# Cross-validates one model with mgcv on a table that smooths.py wrote. Prints the seconds, k and the CV loss.
suppressMessages(library(mgcv))
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])
formula <- as.formula(arguments[2])
family <- arguments[3]
loss <- if (family == "gaussian") function(y, mean) (y - mean)^2 else function(y, mean) -dbinom(y, 1, mean, log = TRUE)

loop <- function() {
  k <- attr(logLik(gam(formula, family, table)), "df")
  losses <- sapply(table[startsWith(names(table), "fold")], function(fold) {
    predicted <- numeric(nrow(table))
    for (rows in split(seq_len(nrow(table)), fold))
      predicted[rows] <- predict(gam(formula, family, table[-rows, ]), table[rows, ], type = "response")
    mean(loss(table$y, predicted))
  })
  c(k, mean(losses))
}

invisible(gam(formula, family, head(table, 200)))
seconds <- numeric(as.integer(arguments[4]))
for (run in seq_along(seconds)) seconds[run] <- sum(system.time(found <- loop())[c("user.self", "sys.self")])
cat(median(seconds), found, "\n")
