# R's side of everyday.py: the seconds to fit each candidate to all rows and in every fold.
#   Rscript everyday.R TABLE FITTER CANDIDATES FOLDS REPEATS FORMULA...
# The formulas take turns for about three seconds, and that time is scaled up to the whole loop.
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1], stringsAsFactors = TRUE)
fitter <- arguments[2]
candidates <- as.integer(arguments[3]); folds <- as.integer(arguments[4]); repeats <- as.integer(arguments[5])
formulas <- arguments[-(1:5)]
library(splines)
if (fitter %in% c("multinom", "polr")) table$y <- factor(table$y)

fit <- switch(fitter,
  gaussian = lm,
  binomial = function(f, d) glm(f, binomial, d),
  gamma = function(f, d) glm(f, Gamma("log"), d),
  quasi_poisson = function(f, d) glm(f, quasipoisson, d),
  negative_binomial = MASS::glm.nb,
  gam = function(f, d) mgcv::gam(f, data = d),
  tweedie = { suppressMessages(library(mgcv)); function(f, d) gam(f, tw(), d, method = "ML") },
  lmer = function(f, d) lme4::lmer(f, d, REML = FALSE, control = lme4::lmerControl(calc.derivs = FALSE)),
  multinom = function(f, d) nnet::multinom(f, d, trace = FALSE),
  polr = MASS::polr,
  zeroinfl = pscl::zeroinfl)
if (fitter == "gam") formulas <- gsub("(s\\([^)]*)\\)", "\\1, bs = 'cr')", formulas)

parts <- candidates * (1 + folds * repeats)
turns <- min(length(formulas), 3)
part <- function(at) {
  test <- seq_len(nrow(table)) %% folds == at %% folds
  predict(fit(as.formula(formulas[at %% length(formulas) + 1]), table[!test, ]), table[test, ])
}
if (fitter == "glmnet") {
  parts <- repeats; turns <- 1
  part <- function(at) glmnet::cv.glmnet(as.matrix(table[names(table) != "y"]), table$y, nfolds = folds)
}
if (fitter == "forecast") {
  parts <- 1 + folds; turns <- 1
  part <- function(at) {
    past <- head(table$y, nrow(table) - 12 * (at %% parts))
    lapply(list(forecast::auto.arima(past), forecast::ets(past)), forecast::forecast, h = 12)
  }
}

quietly <- function(at) invisible(suppressMessages(suppressWarnings(part(at))))
whole <- table; table <- head(whole, 5000); quietly(0); table <- whole  # loads the package
done <- 0; start <- proc.time()[["elapsed"]]
while (done < parts && (done %% turns > 0 || proc.time()[["elapsed"]] - start < 3)) {
  done <- done + 1
  quietly(done)
}
cat((proc.time()[["elapsed"]] - start) / done * parts)
