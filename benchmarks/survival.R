# The peers of survival.py, on tables that it wrote.
suppressMessages(library(survival))
arguments <- commandArgs(trailingOnly = TRUE)

# The risks by each time, from the linear predictors of new rows and the model's own baseline.
risks <- function(model, linear, times) {
  baseline <- basehaz(model)
  1 - exp(-outer(exp(linear), c(0, baseline$hazard)[findInterval(times, baseline$time) + 1]))
}

# Ranks and cross-validates every subset of the x columns. Prints the seconds, and each log-likelihood and CV loss.
subsets <- function(path, time) {
  table <- read.csv(path); time <- as.numeric(time); terms <- grep("^x", names(table), value = TRUE)
  staying <- survfit(Surv(time, 1 - status) ~ 1, table); followed <- stepfun(staying$time, c(1, staying$surv))
  had <- table$time <= time & table$status == 1
  weights <- ifelse(had, 1 / followed(table$time), (table$time > time) / followed(time))
  scored <- function(subset) {
    formula <- reformulate(c("1", terms[bitwAnd(subset, 2^(seq_along(terms) - 1)) > 0]), quote(Surv(time, status)))
    predicted <- numeric(nrow(table))
    for (rows in split(seq_len(nrow(table)), table$fold)) {
      model <- coxph(formula, table[-rows, ], model = TRUE)
      predicted[rows] <- risks(model, if (subset) predict(model, table[rows, ]) else numeric(length(rows)), time)
    }
    c(logLik(coxph(formula, table)), mean(weights * (had - predicted)^2))
  }
  seconds <- sum(system.time(found <- sapply(seq_len(2^length(terms)) - 1, scored))[c("user.self", "sys.self")])
  cat(seconds, sprintf("%.10g", found), "\n")
}

# For each folder, writes the test rows' risks by a full coxph and by cv.glmnet at lambda.min. Gaps take the median.
tables <- function(...) for (folder in c(...)) {
  train <- read.csv(file.path(folder, "train.csv")); test <- read.csv(file.path(folder, "test.csv"))
  times <- scan(file.path(folder, "times"), quiet = TRUE); own <- seq_len(nrow(train))
  both <- rbind(train, test)[setdiff(names(train), c("time", "status"))]
  both[] <- lapply(both, function(x) if (is.numeric(x)) replace(x, is.na(x), median(x[own], na.rm = TRUE)) else factor(x))
  x <- model.matrix(~ ., both)[, -1]; y <- Surv(train$time, train$status); set.seed(1)
  full <- coef(suppressWarnings(coxph(y ~ x[own, ])))
  lasso <- coef(glmnet::cv.glmnet(x[own, ], y, family = "cox", cox.ties = "efron"), s = "lambda.min")
  for (name in c("coxph", "glmnet")) {
    linear <- drop(x %*% if (name == "coxph") replace(full, is.na(full), 0) else as.vector(lasso))
    linear <- linear - mean(linear[own]); held <- linear[own]
    model <- coxph(y ~ offset(held), model = TRUE)
    write.csv(risks(model, linear[-own], times), file.path(folder, paste0(name, ".csv")), row.names = FALSE)
  }
}

invisible(do.call(arguments[1], as.list(arguments[-1])))
