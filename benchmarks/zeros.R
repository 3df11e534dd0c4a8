# R's side of zeros.py.
#   Rscript zeros.R maxima FILE     pscl's log-likelihood for each table in the file
#   Rscript zeros.R FAMILY FILE N   processor seconds to fit N of the subsets to all rows and in every fold
arguments <- commandArgs(trailingOnly = TRUE)
job <- arguments[1]; d <- read.csv(arguments[2])
suppressMessages({library(pscl); library(mgcv)})
if (job == "maxima") {
  for (one in split(d, d$table)) {
    formula <- as.formula(paste("y ~ x0 + x1 + g |", one$zero[1]))
    fit <- try(suppressWarnings(zeroinfl(formula, one, dist = one$dist[1])), silent = TRUE)
    cat(if (inherits(fit, "try-error")) "nan" else sprintf("%.6f", logLik(fit)), "\n")
  }
  quit()
}
fit <- switch(job,
  poisson = function(right, d) zeroinfl(as.formula(paste("y ~", right, "| x3")), d),
  negative_binomial = function(right, d) zeroinfl(as.formula(paste("y ~", right, "| x3")), d, dist = "negbin"),
  tweedie = function(right, d) gam(as.formula(paste("y ~", right)), tw(), d, method = "ML"),
  quasi_poisson = function(right, d) glm(as.formula(paste("y ~", right)), quasipoisson, d))
rights <- c("x0 + x1", "x0", "x1", "x2", "1", "x0 + x2", "x1 + x2", "x0 + x1 + x2")
# The loop has 8 models, each fitted 51 times. Of those fits, N spread evenly over the models are timed.
count <- as.integer(arguments[3]); set.seed(1); fold <- sample(rep_len(1:10, nrow(d)))
invisible(fit("x0", d[1:100, ]))
seconds <- system.time(for (i in seq_len(count)) {
  test <- fold == i %% 10 + 1
  suppressWarnings(predict(fit(rights[i %% 8 + 1], d[!test, ]), d[test, ], type = "response"))
})
cat(sum(seconds[1:2]) / count * 8 * 51, "\n")
