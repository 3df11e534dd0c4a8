# Runs the jobs that mixed.py wrote in a folder with lme4, by maximum likelihood. For each formula it prints the
# seconds, the log-likelihood and, if the table has folds, the CV loss.
suppressMessages(library(lme4))
folder <- commandArgs(trailingOnly = TRUE)[1]
jobs <- read.csv(file.path(folder, "jobs.csv"))
fit <- function(job, rows) suppressMessages(suppressWarnings(
  if (job$family == "gaussian") lmer(as.formula(job$formula), rows, REML = FALSE, control = lmerControl(calc.derivs = FALSE))
  else glmer(as.formula(job$formula), rows, job$family, control = glmerControl(calc.derivs = FALSE))))
loss <- function(job, y, mean) if (job$family == "gaussian") (y - mean)^2 else -dbinom(y, 1, mean, log = TRUE)

loop <- function(job, table) {
  loglik <- logLik(fit(job, table))[1]
  if (is.null(table$fold)) return(c(loglik, NA))
  predicted <- numeric(nrow(table))
  for (rows in split(seq_len(nrow(table)), table$fold))
    predicted[rows] <- predict(fit(job, table[-rows, ]), table[rows, ], type = "response", allow.new.levels = TRUE)
  c(loglik, mean(loss(job, table$y, predicted)))
}

invisible(predict(lmer(Reaction ~ Days + (1 | Subject), sleepstudy), sleepstudy))
invisible(glmer(cbind(incidence, size - incidence) ~ (1 | herd), cbpp, binomial))
for (at in seq_len(nrow(jobs))) {
  table <- read.csv(file.path(folder, jobs$table[at]), stringsAsFactors = TRUE)
  seconds <- system.time(found <- tryCatch(loop(jobs[at, ], table), error = function(e) c(NA, NA)), gcFirst = FALSE)
  cat(sum(seconds[c("user.self", "sys.self")]), sprintf("%.6f", found), "\n")
}
