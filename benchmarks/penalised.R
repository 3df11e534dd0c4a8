# Times cv.glmnet, at its defaults, on a table that penalised.py wrote. Prints its CPU seconds, steps and lowest loss.
suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])
family <- arguments[2]
x <- as.matrix(table[setdiff(names(table), c("y", "fold"))])

seconds <- Inf
for (run in seq_len(as.integer(arguments[3]))) {
  time <- system.time(path <- cv.glmnet(x, table$y, family = family, foldid = table$fold))
  seconds <- min(seconds, time[["user.self"]] + time[["sys.self"]])
}
cat(seconds, length(path$lambda), min(path$cvm) / if (family == "binomial") 2 else 1, "\n")
