source("preamble.R")
exact <- list(epsilon = 1e-13, maxit = 200)
lognormal_loglik <- function(m) logLik(m) - sum(m$model[[1]])
# The table has no gaps, so cut() makes some. Labels with under 11 training rows are pooled.
coded <- function(rows, train) within(rows, {
  band <- addNA(cut(v, c(-1, 0, 1))); common <- names(which(base::table(train$size) >= 11))
  size <- ifelse(size %in% common, as.character(size), "other"); rm(common)
})
emit(
  filled = case(list(formula = "y ~ x + cut(v, c(-1, 0, 1)) + factor(size)"),
    function(d) structure(lm(y ~ x + band + size, coded(d, d)), train = d),
    mean = function(m, te) predict(m, coded(te, attr(m, "train"))),
    keys = list(data = list(incomplete = "fill", rare_labels = 11))),
  gaussian = case(list(formula = "y ~ x + z + g"), function(d) lm(y ~ x + z + g, d)),
  spline = case(list(formula = "y ~ ns(x, df = 3) + h"), function(d) lm(y ~ ns(x, df = 3) + h, d)),
  lognormal = case(list(formula = "amount ~ x + g", family = "lognormal"), function(d) lm(log(amount) ~ x + g, d),
    mean = function(m, te) exp(predict(m, te) + base::mean(resid(m)^2) / 2), loglik = lognormal_loglik),
  gamma = case(list(formula = "amount ~ x * h", family = "gamma"),
    function(d) glm(amount ~ x * h, Gamma("log"), d, control = exact)),
  binomial = case(list(formula = "hit ~ x + g"), function(d) glm(hit ~ x + g, binomial, d, control = exact)),
  poisson = case(list(formula = "count ~ x + z", family = "poisson"),
    function(d) glm(count ~ x + z + offset(log(size)), poisson, d, control = exact), keys = list(exposure = "size")),
  negative_binomial = case(list(formula = "spread ~ x + g", family = "negative_binomial"),
    function(d) glm.nb(spread ~ x + g, d))
)
