source("preamble.R")
suppressMessages(library(lme4))
# The table's only grouping with an effect is `size`, on `won` and on any rate per unit of it.
tight <- list(xtol_abs = 1e-10, ftol_abs = 1e-12)
quiet <- function(fit) suppressMessages(suppressWarnings(fit))
linear <- function(formula) function(d) quiet(lmer(formula, d, REML = FALSE, control = lmerControl(optCtrl = tight)))
precise <- glmerControl(optimizer = "bobyqa", tolPwrss = 1e-12, optCtrl = list(rhoend = 1e-9))
general <- function(formula, family) function(d) quiet(glmer(formula, d, family, control = precise))
near <- function(formula) function(d) quiet(lmer(formula, d, REML = FALSE, control = lmerControl(optCtrl = tight)))
precise <- glmerControl(optimizer = "bobyqa", tolPwrss = 1e-12, optCtrl = list(rhoend = 1e-9))
general <- function(formula, family) function(d) quiet(glmer(formula, d, family, control = precise))
lognormal_mean <- function(m, te) {
  effects <- ranef(m, condVar = TRUE)[[1]]
  unsure <- attr(effects, "postVar")[1, 1, match(as.character(round(te$x)), rownames(effects))]
  exp(predict(m, te) + (sigma(m)^2 + unsure) / 2)
}
near <- function(...) case(..., tolerance = 2e-4)
emit(
  slopes = near(list(formula = "won ~ v + (x | size)"), linear(won ~ v + (x | size))),
  crossed = near(list(formula = "won ~ v + (1 | size) + (1 | g/h)"), linear(won ~ v + (1 | size) + (1 | g/h))),
  uncorrelated = near(list(formula = "won ~ v + (z || size)"), linear(won ~ v + (z || size))),
  lognormal = near(list(formula = "size ~ x + (1 | won)", family = "lognormal"), linear(log(size) ~ x + (1 | won)),
    mean = function(m, te) {
      effects <- ranef(m, condVar = TRUE)[[1]]
      unsure <- attr(effects, "postVar")[1, 1, match(as.character(te$won), rownames(effects))]
      unsure[is.na(unsure)] <- VarCorr(m)[[1]][1]
      exp(predict(m, te, allow.new.levels = TRUE) + (sigma(m)^2 + unsure) / 2)
    }, loglik = function(m) logLik(m) - sum(getME(m, "y"))),
  binomial = near(list(formula = "hit ~ z + (1 | size)"), general(hit ~ z + (1 | size), binomial), rows = 200),
  probit = near(list(formula = "hit ~ x + (1 | size)", link = "probit"), general(hit ~ x + (1 | size), binomial("probit")), rows = 200),
  poisson = near(list(formula = "won ~ x + (1 | size)", family = "poisson"), general(won ~ x + (1 | size), poisson)),
  exposure = near(list(formula = "count ~ x + (1 | size)", family = "poisson"),
    general(count ~ x + offset(log(size)) + (1 | size), poisson), keys = list(exposure = "size")),
  negative_binomial = case(list(formula = "spread ~ x + (1 | size)", family = "negative_binomial"),
    function(d) quiet(glmer.nb(spread ~ x + offset(log(size)) + (1 | size), d, control = precise)),
    keys = list(exposure = "size"), tolerance = 2e-4)
)
