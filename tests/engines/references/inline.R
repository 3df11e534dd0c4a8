# Prints the R numbers that tests hold as literals, under each test's file and name. `regenerate inline` runs it.
source("preamble.R")

in_file <- function(path) cat("\ntests/", path, "\n", sep = "")
show <- function(test, values, case = NULL) {
  text <- if (is.character(values)) values else sprintf("%.10g", as.numeric(values))
  cat("  ", test, if (!is.null(case)) paste0("[", case, "]"), ": ", paste(text, collapse = ", "), "\n", sep = "")
}
# A line for each named value.
show_each <- function(test, cases) for (case in names(cases)) show(test, cases[[case]], case)

k_and_loglik <- function(m) c(attr(logLik(m), "df"), logLik(m))
squared <- function(response) function(te, m) (te[[response]] - m)^2
absolute <- function(te, m) abs(te$y - m)
log_loss <- function(te, m) -dbinom(te$hit, 1, m, log = TRUE)
trials_log_loss <- function(te, m) -(te$won * log(m) + (te$size - te$won) * log(1 - m)) / te$size
poisson_deviance <- function(te, m) poisson()$dev.resids(te$count, m, 1)

in_file("comparison/test_ranking.py")
show_each("FITS", lapply(list(
  "OLS" = lm(y ~ x + g, d),
  "OLS on arrays" = lm(y ~ 0 + x + z, d),
  "OLS with robust errors" = lm(y ~ x, d),
  "WLS" = lm(y ~ x, d, weights = size - 1),
  "gaussian log" = glm(y ~ x, gaussian("log"), d),
  "gamma" = glm(amount ~ x, Gamma, d),
  "inverse gaussian" = glm(y ~ x, inverse.gaussian, d),
  "Logit" = glm(hit ~ x, binomial, d),
  "Probit" = glm(hit ~ x, binomial("probit"), d),
  "successes and failures" = glm(cbind(won, size - won) ~ x, binomial, d),
  "weighted shares" = glm(won / size ~ x, binomial, d, weights = size),
  "Poisson with exposure" = glm(count ~ x + offset(log(size)), poisson, d),
  "NegativeBinomial" = glm.nb(spread ~ x, d)), k_and_loglik))
show("test_the_goal_picks_the_rule_and_the_record_survives_json", local({
  e <- transform(d, y = y + 0.21 * v); a <- lm(y ~ x + z, e); b <- lm(y ~ x + z + v, e)
  c(MuMIn::AICc(a) - MuMIn::AICc(b), BIC(a), BIC(b))
}))

# k, the log-likelihood and the mean cross-validated loss of y ~ RIGHT.
least_squares <- function(right, data = d) {
  fit <- function(d) lm(as.formula(paste("y ~", right)), d)
  c(k_and_loglik(fit(data)), cv(fit, squared("y"), data = data)[1])
}
show_terms <- function(test, ..., data = d) for (right in c(...)) show(test, least_squares(right, data), right)

in_file("core/test_conditioning.py")
show("test_a_raw_cubic_in_year_is_the_orthogonal_cubic", least_squares("poly(x, 3)"))
show_each("test_no_column_is_lost_to_its_size",
  list(y = logLik(lm(y ~ x + z, d)), hit = logLik(glm(hit ~ x + z, binomial, d))))
show("test_an_aliased_column_is_reported_and_not_counted", logLik(lm(y ~ x, d)))
show("test_nearly_equal_columns_are_not_aliased", logLik(lm(y ~ x + z, d)))

in_file("decision/test_assumptions.py")
show("test_ljung_box_falls_at_one_per_cent_in_whatever_order_the_rows_come",
  uniroot(function(a) Box.test(resid(lm(y + a * sin(t / 5) ~ x, d)), 10, "Ljung-Box")$p.value - 0.01, c(0, 2))$root)
show("test_the_f_test_of_the_groups_means_falls_at_one_per_cent",
  uniroot(function(a) anova(lm(resid(lm(y + a * t %% 20 ~ x, d)) ~ factor(t %% 20), d))[1, 5] - 0.01, c(0, 1),
    tol = 1e-12)$root)
show("test_overdispersed_counts_leave_the_choice_to_cross_validation",
  summary(glm(spread ~ x, quasipoisson, d, epsilon = 1e-13))$dispersion)
show("test_overdispersed_trials_do_so_too",
  summary(glm(3 * cbind(won, size - won) ~ x, quasibinomial, d, epsilon = 1e-13))$dispersion)

in_file("decision/test_criteria.py")
show("test_criteria_count_the_variance_as_a_parameter",
  local({m <- lm(y ~ x + g, table(30)); c(AIC(m), MuMIn::AICc(m), BIC(m))}))
criteria <- list(aicc = MuMIn::AICc, aic = AIC)
show_each("test_deltas_and_weights_use_the_criterion_in_force", lapply(criteria, function(by) {
  a <- sapply(c(y ~ x, y ~ x + z, y ~ x + z + g), function(f) by(lm(f, d)))
  c(a - min(a), MuMIn::Weights(a))
}))
show("test_priors_move_the_bic_weights_and_nothing_else",
  proportions(c(100, 1) * exp(-c(BIC(lm(y ~ x, d)), BIC(lm(y ~ x + z, d))) / 2)))

in_file("decision/test_rules.py")
show_each("test_the_steps_keep_their_cut_offs", list(
  limit = sum(cv(function(d) lm(y ~ x + z, d), squared("y"))),
  gap = cv(identity, function(te, m) m, mean = function(d, te)
    (te$y - predict(lm(y ~ x, d), te))^2 - (te$y - predict(lm(y ~ x + z, d), te))^2)))
show("test_the_delta_band_can_be_widened", MuMIn::AICc(lm(y ~ x, d)) - MuMIn::AICc(lm(y ~ x + z, d)))

in_file("engines/glm/test_families.py")
FAMILIES <- list(
  gaussian = gaussian, gamma = Gamma, inverse_gaussian = inverse.gaussian, binomial = binomial, poisson = poisson)
RESPONSES <- c(
  gaussian = "y", gamma = "amount", inverse_gaussian = "amount", binomial = "hit", poisson = "count",
  negative_binomial = "spread")
# k, the log-likelihood, and the cross-validated squared error with its standard error.
scores <- function(family, link, right = "x + g", weighted = FALSE) {
  response <- RESPONSES[[family]]; formula <- as.formula(paste(response, "~", right))
  data <- transform(d, w = if (weighted) size else 1)
  fit <- function(d) {
    if (family == "negative_binomial") return(eval(bquote(glm.nb(formula, d, weights = w, link = .(link)))))
    start <- if (family == "binomial" && link == "log") c(-1, 0, 0, 0)  # glm finds no valid start by itself
    glm(formula, FAMILIES[[family]](link), d, weights = w, start = start, epsilon = 1e-13, maxit = 200)
  }
  c(k_and_loglik(fit(data)), cv(fit, squared(response), data$w, data))
}
show_links <- function(test, links, score)
  for (family in names(links)) for (link in links[[family]]) show(test, score(family, link), paste(family, link))
show_links("test_every_family_and_link_scores_as_in_r", list(
  gaussian = c("identity", "log", "inverse"), gamma = c("log", "identity", "inverse"),
  inverse_gaussian = c("log", "identity", "inverse"), binomial = c("logit", "probit", "cloglog", "log"),
  poisson = c("log", "identity", "sqrt"), negative_binomial = c("log", "identity", "sqrt")), scores)
show_links("test_the_exposure_enters_the_fit_and_the_predictions", list(
  gaussian = "log", gamma = "log", inverse_gaussian = "log", binomial = "cloglog", poisson = "log",
  negative_binomial = "log"), function(family, link) scores(family, link, "x + g + offset(log(size))"))
for (link in c("logit", "probit", "cloglog")) {
  fit <- function(d) glm(cbind(won, size - won) ~ x + g, binomial(link), d, epsilon = 1e-13)
  show("test_trials_keep_the_binomial_coefficient",
    c(k_and_loglik(fit(d)), cv(fit, function(te, m) (te$won / te$size - m)^2, d$size)), link)
}
show_links("test_gaussian_weights_are_precisions_in_any_unit", list(gaussian = c("identity", "log")),
  function(family, link) scores(family, link, weighted = TRUE))
show_links("test_other_weighted_fits_keep_their_k_and_have_criteria_only_with_a_dispersion",
  list(gamma = "log", inverse_gaussian = "log", binomial = "logit", poisson = "log", negative_binomial = "log"),
  function(family, link) scores(family, link, weighted = TRUE)[-2])
lognormal <- function(formula) {
  fit <- function(d) lm(formula, d)
  back <- function(m, te) exp(predict(m, te) + deviance(m) / 2 / nobs(m))
  c(k_and_loglik(fit(d)) - c(0, sum(log(d$amount))), cv(fit, squared("amount"), mean = back))
}
show("test_a_lognormal_likelihood_is_on_the_scale_of_the_response", lognormal(log(amount) ~ x + g))
show("test_a_lognormal_model_honours_the_exposure_that_least_squares_would_ignore",
  lognormal(log(amount) ~ x + offset(log(size))))
show("test_a_weighted_lognormal_model_is_ranked", logLik(lm(log(amount) ~ x, d, weights = size)) - sum(log(d$amount)))
show("test_rows_of_zero_weight_do_not_count_as_rows",
  local({m <- lm(y ~ x, d, weights = size * (t > 30)); c(nobs(m), AIC(m), BIC(m))}))
show("test_a_negative_binomial_without_overdispersion_is_a_poisson_with_one_more_parameter",
  logLik(glm(round(y) ~ x, poisson, d)))
show_links("test_the_unit_of_the_response_only_shifts_the_likelihood",
  list(gamma = c("log", "inverse"), inverse_gaussian = "identity", gaussian = "log"),
  function(family, link) logLik(glm(amount ~ x, FAMILIES[[family]](link), d)))

in_file("engines/glm/test_judgement.py")
show("test_a_strong_effect_with_some_overlap_is_not_separation", logLik(glm(x + z / 4 > 0 ~ x, binomial, d)))

in_file("engines/glm/test_maxima.py")
show("test_of_two_maxima_the_higher_is_found", local({
  d <- within(table(30), {amount <- amount * size^2; w <- ifelse(t <= 3, 3000 * t, size^2)})
  logLik(glm(amount ~ w, Gamma("identity"), d, control = list(maxit = 500, epsilon = 1e-12)))
}))
show("test_a_negative_binomial_takes_counts_in_the_billions", logLik(glm.nb(round(amount * 1e9) ~ x, d)))

in_file("engines/sklearn/test_estimators.py")
show("test_linear_regression_loses_no_predictor_beside_a_large_column", least_squares("x + z + g")[3])
show("test_a_penalty_acts_on_columns_scaled_inside_each_fold", cv(function(d) lm.ridge(y ~ x + z, d, lambda = 30),
  squared("y"), mean = function(m, te) drop(cbind(1, te$x, te$z) %*% coef(m)))[1])
show("test_weights_reach_the_estimator", cv(function(d) lm(y ~ x + z, d, weights = size), squared("y"), d$size)[1])
show("test_with_an_exposure_the_estimator_fits_the_weighted_rate",
  cv(function(d) glm(count ~ x + offset(log(size)), poisson, d), squared("count"))[1])
show("test_a_classifier_takes_trials_as_weighted_outcomes",
  cv(function(d) glm(cbind(won, size - won) ~ x, binomial, d), trials_log_loss, d$size)[1])
show("test_class_weights_can_be_given_by_class",
  cv(function(d) glm(hit ~ x, binomial, d, weights = 1 + 2 * hit), log_loss)[1])
show("test_a_package_can_register_an_estimator", least_squares("x + z")[3])

in_file("explanation/test_coefficients.py")
show_each("test_a_listed_set_has_mumins_importance_and_unconditional_standard_errors", local({
  four <- list(y ~ x + z, y ~ x + z + v, y ~ x + z + g, y ~ x + z + v + h)
  a <- MuMIn::model.avg(lapply(four, function(f) lm(f, d)), rank = MuMIn::AICc)
  list(importance = MuMIn::sw(a)[c("x", "z", "v", "h", "g")], ses = MuMIn::coefTable(a, full = TRUE, adjust.se = FALSE)[, 2])
}))
show_each("test_one_candidate_has_rs_intervals", local({
  m <- lm(y ~ x + v, d)
  list(
    v = c(coef(summary(m))["v", 2], confint(m)["v", ], coef(summary(m))["v", 4]),
    x = confint.default(glm(hit ~ x + g, binomial, d))["x", ]
  )
}))
show("test_odds_ratios_name_their_reference", exp(coef(glm(hit ~ x + g, binomial, d)))[-1])

in_file("formulas/test_bases.py")
show_terms("test_polynomials_and_scaling_match_r", "poly(x, 3)", "poly(x, 3, raw = TRUE)", "0 + poly(x, 2)",
  "poly(x, 2):g", "poly(x, 2) * g", "poly(log(size), degree = 2)", "0 + scale(x)", "scale(x):z",
  "0 + scale(x, scale = FALSE)")  # the last is center(x) in a spec
show_terms("test_splines_match_r_also_outside_the_training_range", "ns(z, 4)", "ns(x, knots = c(-1, 0.5))",
  "0 + ns(x, 3)", "ns(x, 3) * h", "bs(z, 6)", "bs(x)", "bs(x, df = 4, degree = 2)", "bs(x, knots = c(-1, 1))")
show_terms("test_splines_match_r_when_ties_put_knots_on_the_boundary",
  "ns(size, 5)", "ns(tie, 3)", "ns(tie, 4)", "bs(tie, 5)", data = transform(d, tie = floor(6 * u(19, 120)^3)))
show("test_a_transform_used_twice_in_one_term_keeps_what_it_learned", local({
  fit <- function(d) {s <- function(x) (x - mean(d$x)) / sd(d$x); lm(y ~ I(s(x) * s(x) + s(x)), d)}
  c(k_and_loglik(fit(d)), cv(fit, squared("y"))[1])
}))
show("test_degrees_beyond_the_distinct_values_are_aliased", logLik(lm(y ~ factor(size), d)))
show("test_a_level_that_training_lacks_is_scored_at_the_training_mean_and_reported", local({
  d$g[c(5, 10)] <- "rare"
  at_mean <- function(m, te) {
    rare <- te$g == "rare"; te$g[rare] <- "a"
    predict(m, te) + rare * sum(colMeans(model.matrix(m))[3:4] * coef(m)[3:4])
  }
  cv(function(d) lm(y ~ x + g, d), squared("y"), data = d, mean = at_mean)[1]
}))

in_file("formulas/test_evaluation.py")
C <- factor  # as in a spec; R's own C() sets contrasts
show_terms("test_arithmetic_has_the_precedence_of_r", "I(-x^2 + z)", "I(2^-x)", "I(x / size / size)",
  "I(x * size %in% c(1, 2))", "I(-size %% 3)", "I(size %/% 2)", "I(2 * size %% 3)", "I(x * size %/% 2)")
show_terms("test_conditions_give_indicators", "I(x > 0):z", "I((x > 0) * x)", "I(x > 0 | z > 0 & v > 0)",
  "I(!(x > 0))", 'I(g %in% c("a", "c"))', 'I(g == "a")', 'I(g != "a") * x')
show_terms("test_every_listed_function_exists", "log(size) + log1p(size) + sqrt(size)", "I(log2(size) + x)",
  "I(log10(size) + x)", "I(log(size, 3) + x)", "exp(x) + abs(x)", "sin(2 * pi * t / 12) + cos(2 * pi * t / 12)",
  "factor(size)", "C(size)")
show("test_a_caret_on_integers_is_a_power_that_cannot_overflow",
  c(logLik(lm(y ~ I((1900 + t)^2), d)), logLik(lm(y ~ I((1900 + t)^6), d))))
show("test_one_missing_value_under_a_learning_function_costs_one_row", logLik(lm(y ~ x, d[-7, ])))
show("test_a_comparison_keeps_a_missing_value_missing", logLik(lm(y ~ I(x > 1), d[-7, ])))
show("test_the_log_of_zero_costs_its_rows_for_every_candidate", logLik(lm(y ~ x, d[-1, ])))
show("test_a_column_named_pi_is_never_taken_for_the_constant", logLik(lm(y ~ I(pi * x), transform(d, pi = z))))
show("test_a_date_predicts_as_a_number", logLik(lm(y ~ t, d)))

in_file("formulas/test_gaps.py")
with_gaps <- function(data, steps) {
  for (name in names(steps)) data[data$t %% steps[[name]] == 0, name] <- NA
  data
}
# As `least_squares`, on rows that prepare(rows, train) has changed by what it learns from the training rows.
prepared <- function(right, data, prepare) {
  fit <- function(train) list(train = train, lm = lm(as.formula(paste("y ~", right)), prepare(train, train)))
  c(k_and_loglik(fit(data)$lm),
    cv(fit, squared("y"), data = data, mean = function(m, te) predict(m$lm, prepare(te, m$train)))[1])
}
fill <- function(rows, train) {
  label <- function(values) ifelse(is.na(values), "none", as.character(values))
  rows <- transform(rows, g = label(g), size_level = label(size), x_positive = label(x > 0))
  for (name in c("x", "w", "z", "size")) {
    rows[[paste0(name, "_na")]] <- as.numeric(is.na(rows[[name]]))
    rows[[name]][is.na(rows[[name]])] <- median(train[[name]], na.rm = TRUE)
  }
  rows
}
gappy <- with_gaps(transform(d, w = v), c(x = 7, w = 7, g = 11, z = 9, size = 8))
show_each("test_filling_matches_r", lapply(c(
  "x + g" = "x + x_na + g",
  "0 + x" = "0 + x + x_na",
  "log(size)" = "log(size) + size_na",
  "poly(x, 2)" = "poly(x, 2) + x_na",
  "ns(x, 3)" = "ns(x, 3) + x_na",
  "x + I(x^2)" = "x + I(x^2) + x_na",
  "x * z" = "x * z + x_na + z_na",
  "x:v" = "x:v + x_na",
  "x * g" = "x * g + x_na",
  "I(x / size)" = "I(x / size) + x_na + size_na",
  "x + w" = "x + w + x_na",
  "factor(size)" = "size_level",
  "I(x > 0)" = "x_positive",
  "ifelse(v > 0, x, 0)" = "ifelse(v > 0, x, 0) + x_na"), prepared, gappy, fill))
for (fewest in c(11, 13)) show("test_pooling_matches_r", prepared("x + size", d, function(rows, train) {
  k <- base::table(train$size)
  transform(rows, size = ifelse(size %in% names(k)[k >= fewest], as.character(size), "other"))
}), fewest)

in_file("formulas/test_idioms.py")
show_terms("test_each_function_matches_r", "cut(x, c(-Inf, -1, 0.5, Inf))",
  "cut(size, c(1, 3, 6, 9), include.lowest = TRUE)", "cut(size, c(1, 3, 6, 9), right = FALSE, include.lowest = T)",
  'cut(size, breaks = c(10, 0, 4), labels = c("low", "high"))',
  'cut(size, c(0, 3, 6, 9), labels = c("end", "middle", "end"))', "cut(size, c(0, 3, 6, 9), labels = FALSE)",
  "cut(x, c(-Inf, seq(-1, 1, by = 0.5), Inf))", "cut(x, seq(-2, 2, length.out = 4), ordered_result = TRUE) * z",
  "cut(size, 3)", "cut(x, c(-9, -5, 0, 9))", 'I(cut(x, c(-2, 0, 1, 2)) == "(0,1]")', "pmin(x, 1) + pmax(z, -0.5)",
  "pmax(x, z, v)", "pmin(1, pmax(-1, x))", "log(pmax(x, 0.1))", "pmin(x, Inf)", "ifelse(x > 0, x, 0)",
  "ifelse(x > 0, no = z, yes = 2)", 'ifelse(g == "a", x, z)', 'ifelse(x > 1, "high", ifelse(x > -1, "middle", "low"))',
  'ifelse(g == "c", "b", g)', "ifelse(x > 0, g, h):z", 'ifelse(x > 0, "up", 0)', '0 + ifelse(x > 0, "up", "down") + g',
  'ifelse(g %in% c("a", "b"), x > 0, z > 0)', "factor(ifelse(size > 3, 4, size))", "ifelse(size - 1, x, 0)",
  "as.factor(size)", 'relevel(factor(g), ref = "b") * x', 'relevel(as.factor(size), "4")',
  "relevel(cut(x, c(-2, 0, 1, 2)), 2)", "ns(x, 4, Boundary.knots = c(-1.5, 1.5))",
  "ns(x, knots = c(-1, 0), Boundary.knots = c(-3, 1))", "bs(x, df = 5, Boundary.knots = c(-3, 3))",
  "bs(x, df = 5, Boundary.knots = c(-1.5, 1.5))", "bs(x, knots = 0, degree = 2, Boundary.knots = c(-1, 1))",
  "poly(x, z, degree = 2)", "poly(x, z)", "poly(x, z, degree = 3, raw = TRUE)", "poly(x, z, v, degree = 2)",
  "0 + poly(x, log(size), degree = 2)", "poly(x, z, degree = 2):h")
show_terms("test_a_term_that_deals_with_its_gaps_keeps_every_row_and_predicts_for_it", "is.na(x)", "is.na(g)",
  "I(!is.na(x)):v", "ifelse(is.na(x), 0, x) + is.na(x)", 'ifelse(is.na(g), "none", g)', "I(is.na(x) | x > 0)",
  "I(!is.na(x) & x > 0)", "pmax(x, v, na.rm = TRUE)", "ifelse(t %% 7 == 0, v, x)", "poly(ifelse(is.na(x), 0, x), 2)",
  data = with_gaps(d, c(x = 7, g = 11)))
show("test_true_and_false_beside_a_number_are_numbers", logLik(lm(y ~ I(!is.na(x) & x > 0), with_gaps(d, c(x = 7)))))
show_each("test_coefficients_are_r_s_and_have_its_order_and_names", lapply(list(
  poly = lm(y ~ poly(x, z, degree = 2), d),
  relevel = lm(y ~ relevel(factor(g), ref = "b"), d),
  cut = lm(y ~ cut(1000 * size, c(1000, 2500, 2501, 5000, Inf), include.lowest = TRUE), d)), coef))
show("test_a_column_is_never_taken_for_the_value_of_its_name", logLik(lm(y ~ I(z * x), d)))

in_file("formulas/test_lags.py")
rows_and_loglik <- function(m) c(nobs(m), logLik(m))
show("WITH_GAPS", rows_and_loglik(lm(y ~ y[match(t - 1, t)], d[-c(40, 41, 77), ])))
show("test_an_observed_step_is_the_previous_distinct_time", rows_and_loglik(lm(y[-1] ~ y[-117], d[-c(40, 41, 77), ])))
show("test_a_lag_stays_in_its_group_and_is_missing_after_a_gap", local({
  e <- d[-50, ]; L <- function(x, k) x[match(e$t - 4 * k, e$t)]
  m <- lm(y ~ L(y, 1) + L(y, 2) + L(g, 1), e)
  c(nobs(m), k_and_loglik(m))
}))
show("test_a_test_block_is_predicted_one_step_ahead", local({
  d$l <- c(NA, d$y[-120])
  mean(sapply(c(90, 100, 110), function(s) (d$y[s + 1:10] - predict(lm(y ~ l, d[1:s, ]), d[s + 1:10, ]))^2))
}))
show("test_the_start_of_a_series_is_lost_to_all_candidates_but_not_held_against_the_limit",
  logLik(lm(y ~ x, d[-(1:20), ])))
show("test_a_lag_of_a_function_is_the_function_of_the_lag", logLik(lm(y[3:120] ~ log(size[1:118]), d)))
show("test_lags_of_a_yes_or_no_response_are_lags_of_the_event",
  logLik(glm(hit[3:120] ~ hit[2:119] + hit[1:118], binomial, d)))

in_file("formulas/test_terms.py")
show_terms("test_operators_expand_as_in_r", "1", "x * z * v", "(x + z + v)^2", "(x + z + g)^3 - x:z",
  "(x + z):(g + h) + x + z", "g / x", "(g + h) / x", "x + z - (z + v)", "x^2")
show_terms("test_nesting_adds_no_main_effect", "x %in% g", "g + h %in% g", "(x + z) %in% g", "x %in% (g + h)")
show_terms("test_without_an_intercept_the_first_factor_keeps_every_level",
  "0 + x", "x - 1", "0 + g + h", "0 + x + g", "0 + g:h", "g * h - 1", "x - 1 + 1", "0 + I(x > 0)")
show_terms("test_the_intercept_can_be_dropped_inside_brackets", "x + (z - 1)", "x + (0 + z)")
show_terms("test_an_interaction_without_its_margins_spans_what_it_does_in_r",
  "g:h", "x:g", "x + x:g", "g + x:g", "g * h - g", "x:g + x:h", "g:h + x:g:h")
show("test_a_dot_is_every_column_without_another_role", logLik(lm(y ~ x + g, d, weights = size)))
show("test_a_dot_takes_part_in_the_algebra", logLik(lm(y ~ .^2 - x:z, d[c("y", "x", "z", "g")])))
show("test_any_column_name_can_be_a_predictor", logLik(lm(y ~ x + z, d)))
show("test_a_column_may_share_its_name_with_the_function_around_it", logLik(lm(y ~ log(size) + g, d)))

in_file("losses/test_losses.py")
logistic <- function(d) glm(hit ~ x, binomial, d)
show_each("test_each_loss_matches_r", list(
  "absolute_error" = cv(function(d) lm(y ~ x, d), absolute),
  "absolute_error, weights" = cv(function(d) lm(y ~ x, d, weights = size), absolute, d$size),
  "log_loss" = cv(logistic, log_loss),
  "brier" = cv(logistic, squared("hit")),
  "log_loss, trials" = cv(function(d) glm(cbind(won, size - won) ~ x, binomial, d), trials_log_loss, d$size),
  "poisson_deviance" = cv(function(d) glm(count ~ x, poisson, d), poisson_deviance),
  "gamma_deviance" = cv(function(d) glm(amount ~ x, Gamma("log"), d),
    function(te, m) Gamma()$dev.resids(te$amount, m, 1)),
  "auc" = cv(logistic, function(te, m) rep(mean(outer(m[te$hit == 1], m[te$hit == 0], "<")), nrow(te)))))
show("test_auc_counts_every_trial_and_half_of_each_tie",
  cv(function(d) glm(cbind(won, size - won) ~ g, binomial, d), w = d$size, loss = function(te, m) {
    w <- outer(te$won, te$size - te$won)
    rep(sum(w * (outer(m, m, "<") + outer(m, m, "==") / 2)) / sum(w), nrow(te))
  }))
show("test_unequal_folds_are_weighted_by_their_sizes",
  cv(function(d) lm(y ~ x, d), squared("y"), data = transform(d, fold = floor(sqrt(t) / 3))))
show("test_leave_one_out_averages_the_squared_errors_of_the_rows",
  local({e <- rstandard(lm(y ~ x + z, table(40)), type = "predictive")^2; c(mean(e), sd(e) / sqrt(40))}))
show("test_log_loss_is_defined_on_folds_of_one_class", cv(logistic, log_loss, data = transform(table(40), fold = t)))
show("test_the_constant_is_scored_as_a_rate_and_is_no_candidate",
  cv(function(d) glm(count ~ offset(log(size)), poisson, d), poisson_deviance))

in_file("search/test_space.py")
show("test_interactions_factors_and_splines_are_searched_as_dredge_does", local({
  s <- MuMIn::dredge(lm(y ~ x * g + z * h + ns(v, 3), d, na.action = na.fail))
  c(nrow(s), s$AICc[1], s$weight[1], MuMIn::sw(s)[c("x", "g", "z", "h", "ns(v, 3)", "g:x", "h:z")])
}))
show("test_keep_max_terms_and_exclusive_narrow_a_search_as_in_dredge", local({
  s <- MuMIn::dredge(glm(hit ~ x + z + v + g + h, binomial, d, na.action = na.fail),
    fixed = "h", m.lim = c(0, 3), subset = !(z && v))
  c(nrow(s), s$AICc[1], MuMIn::sw(s)[c("x", "z", "v", "g", "h")])
}))
show("test_the_exposure_stays_in_every_model", logLik(glm(count ~ offset(log(size)), poisson, d)))
show("test_without_an_intercept_each_model_codes_its_factors_as_r_does",
  sapply(c(y ~ 0 + g, y ~ 0 + h, y ~ 0 + g + h), function(f) AIC(lm(f, d))))

in_file("search/test_stepwise.py")
SCOPE <- "(x + z + v)^2 + g * h + poly(size, 2)"
families <- c(y = "gaussian", hit = "binomial", spread = "poisson")
for (response in names(families)) for (by in c("aic", "bic")) for (search in c("forward", "backward")) {
  start <- as.formula(paste(response, "~", if (search == "forward") "1" else SCOPE))
  s <- step(glm(start, families[[response]], table(60)), as.formula(paste("~", SCOPE)),
    direction = search, k = if (by == "aic") 2 else log(60), trace = 0)
  show("test_the_path_has_the_length_and_the_end_of_rs", c(nrow(s$anova), k_and_loglik(s)), paste(response, search, by))
}
show("test_a_two_way_search_drops_a_term_that_later_ones_made_useless",
  step(lm(y ~ 1, transform(d, y = y + x + z, proxy = x + z + v / 2)), ~ proxy + x + z, direction = "both", trace = 0,
    keep = function(m, aic) list(deparse(formula(m)[[3]])))$keep |> unlist())

in_file("validation/test_response.py")
show("OF_HITS", logLik(glm(hit ~ x, binomial("cloglog"), d)))
show("OF_MISSES", logLik(glm(1 - hit ~ x, binomial("cloglog"), d)))
show("test_two_numbers_keep_their_values_under_another_family", logLik(lm(3 + 4 * hit ~ x, d)))

in_file("validation/test_rows.py")
show("test_a_row_that_one_candidate_cannot_use_is_lost_to_all", logLik(lm(y ~ x, d[-(1:5), ])))

in_file("engines/test_separation.py")
library(brglm2)
s <- within(with_classes(d), {
  sure <- as.numeric(x + z > 0); hit <- hit * (g != "c"); won <- won * (g != "c"); count <- count * (g != "c")
  kind[x > 1] <- "oak"; kind[x <= 1 & kind == "oak"] <- "ash"
})
jeffreys <- function(formula, family) coef(glm(formula, family, s, method = "brglmFit", type = "MPL_Jeffreys",
  epsilon = 1e-10, maxit = 2000, slowit = 0.5))
show_each("test_the_estimates_are_brglm2_s", list(
  logit = jeffreys(sure ~ x + z, binomial), probit = jeffreys(sure ~ x + z, binomial("probit")),
  cloglog = jeffreys(hit ~ x + g, binomial("cloglog")), trials = jeffreys(cbind(won, size - won) ~ x + g, binomial),
  poisson = jeffreys(count ~ x + g + offset(log(size)), poisson),
  multinomial = t(coef(brmultinom(kind ~ x + z, s, epsilon = 1e-10, maxit = 2000)))))

in_file("engines/survival/test_time_fits.py")
library(survival)
s <- extended(d, follow_up(d)); m <- coxph(Surv(time, status) ~ x + g + strata(h), s)
weibull <- survreg(Surv(time, status) ~ x + g, s)
show("test_the_test_of_proportional_hazards_is_cox_zph", cox.zph(m)$table[, "chisq"])
show_each("test_the_standard_errors_are_r_s", list(cox = sqrt(diag(vcov(m))), weibull = sqrt(diag(vcov(weibull)))[1:4]))
show("test_the_score_residuals_give_the_robust_variance", sqrt(diag(vcov(update(m, robust = TRUE)))))
show("test_concordance_is_harrell_s", concordance(Surv(time, status) ~ round(x), s, reverse = TRUE)$concordance)
show("test_pseudo_values_are_those_of_the_infinitesimal_jackknife",
  1 - pseudo(survfit(Surv(time, status) ~ 1, s), times = 8)[1:4])
show("test_the_log_rank_test_is_survdiff", survdiff(Surv(time, status) ~ h, s)$chisq)
