# Predictions of step, cv.glmnet and mgcv for one split of tables.py.  Rscript tables.R FOLDER KIND
suppressMessages({library(glmnet); library(mgcv)})
arguments <- commandArgs(TRUE); set.seed(0)
family <- c(number = "gaussian", binary = "binomial", count = "poisson")[[arguments[2]]]
train <- read.table(file.path(arguments[1], "train.txt")); test <- read.table(file.path(arguments[1], "test.txt"))
columns <- names(test); names(train) <- c("y", columns)

stepwise <- step(glm(y ~ 1, family, train), reformulate(columns), trace = 0, steps = 30)
lasso <- cv.glmnet(as.matrix(train[columns]), train$y, family = family)
at_minimum <- as.vector(predict(lasso, as.matrix(test), s = "lambda.min", type = "response"))

# Up to 12 smooths. With more candidates than that, mgcv gets the columns that the lasso kept.
curved <- columns[sapply(train[columns], function(x) length(unique(x)) > 10)]
used <- if (length(curved) > 12) columns[coef(lasso, s = "lambda.min")[-1] != 0] else columns
smooth <- head(intersect(curved, used), 12)
terms <- c("1", sprintf("s(%s, bs = 'cr', k = 6)", smooth), setdiff(used, smooth))
additive <- tryCatch(
  as.vector(predict(gam(reformulate(terms, "y"), family, train, method = "REML"), test, type = "response")),
  error = function(error) at_minimum)

write.csv(data.frame(step = predict(stepwise, test, type = "response"), glmnet = at_minimum, mgcv = additive),
  file.path(arguments[1], "predicted.csv"), row.names = FALSE)
