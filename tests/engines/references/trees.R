source("preamble.R")
# Boosted stumps under squared error, with LightGBM's ridge of 1 on each leaf, on predictors with few values.
stumps <- function(d, rounds = 15, rate = 0.3, fewest = 10) {
  columns <- function(d) cbind(d$size, d$h == "p"); X <- columns(d); start <- mean(d$y); r <- d$y - start; grown <- list()
  for (i in seq_len(rounds)) {
    splits <- do.call(rbind, lapply(1:2, function(j) t(sapply(head(sort(unique(X[, j])), -1), function(at) {
      left <- X[, j] <= at; n <- c(sum(left), sum(!left)); s <- c(sum(r[left]), sum(r[!left]))
      c(j, at, rate * s / (n + 1), if (min(n) < fewest) -Inf else sum(s^2 / (n + 1)))
    }))))
    grown[[i]] <- best <- splits[which.max(splits[, 5]), ]
    r <- r - ifelse(X[, best[1]] <= best[2], best[3], best[4])
  }
  function(te) start + Reduce(`+`, lapply(grown, function(b) ifelse(columns(te)[, b[1]] <= b[2], b[3], b[4])))
}
emit(
  stumps = case(list(formula = "y ~ size + h", trees = "boosted", rounds = 15, rate = 0.3, leaves = 2, leaf_rows = 10,
    column_share = 1, row_share = 1), stumps, mean = function(m, te) m(te), loglik = NULL),
  # Fully grown on labels alone, every tree has a leaf for each cell.
  cells = case(list(formula = "y ~ g + h", trees = "forest", rounds = 10), function(d) lm(y ~ g * h, d), loglik = NULL),
  # Likewise for classes, where a leaf takes in 1% of the overall shares.
  classes = case(list(formula = "kind ~ g + h", trees = "forest", rounds = 10),
    function(d) list(cells = lm(model.matrix(~ 0 + kind, d) ~ g * h, d), overall = tabulate(d$kind) / nrow(d)),
    mean = function(m, te) sweep(0.99 * predict(m$cells, te), 2, 0.01 * m$overall, "+"), loglik = NULL)
)
