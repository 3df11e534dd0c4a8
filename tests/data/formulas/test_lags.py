"""A lag is the value some steps of time earlier in the same group. R's preamble is in jobs.py."""

import numpy as np
import pandas as pd
import pytest
from jobs import codes, message, refusal, run, table
from pytest import approx

from prefect_parsimony import SpecError

TIME = {"time": "t"}
PANEL = {"time": "t", "group": "site"}
# R: e <- d[-c(40, 41, 77), ]; m <- lm(y ~ y[match(t - 1, t)], e); c(nobs(m), logLik(m))
WITH_GAPS = (114, -217.73351)


def dates(frequency, start="2020-01-01", **options):
    return pd.date_range(start, periods=120, freq=frequency, **options)


def with_gaps(times, **data):
    """The rows used and the likelihood of one lag, on shuffled rows from which three times are absent."""
    frame = table().assign(t=times).drop([39, 40, 76]).sample(frac=1, random_state=0)
    record = run(frame, "y ~ lag(y)", data=TIME | data)
    return approx((record.rows.used, record.candidates[0].loglik))


def panel():
    return table().assign(site=lambda d: d.t % 4, t=lambda d: (d.t - 1) // 4)


STEPS = {
    "years as numbers": np.arange(1900, 2020),
    "every fifth": np.arange(120) * 5,
    "decimal months": np.round(2000 + np.arange(120) / 12, 3),
    "months as 202001": dates("MS").strftime("%Y%m").astype(int),
    "quarter hours": dates("15min"),
    "hours over a skipped hour": dates("h", "2020-03-27", tz="Europe/Berlin"),
    "days over a clock change": dates("D", "2020-03-01", tz="Europe/Berlin"),
    "weeks": dates("W"),
    "four weeks": dates("4W"),
    "month starts": dates("MS"),
    "month ends": dates("ME"),
    "last weekdays of months": dates("BME"),
    "quarters as text": pd.period_range("1980-01", periods=120, freq="Q").astype(str),
    "year ends": dates("YE", "1900-01-01"),
}


@pytest.mark.parametrize("step", STEPS)
def test_the_step_is_the_commonest_spacing(step):
    assert with_gaps(STEPS[step]) == WITH_GAPS


@pytest.mark.parametrize(
    ("times", "frequency"), [(dates("B"), "weekday"), (dates("2W"), "2 weeks"), (dates("MS"), "month"), (range(120), 1)]
)
def test_a_declared_frequency_sets_the_step(times, frequency):
    assert with_gaps(times, frequency=frequency) == WITH_GAPS


def test_an_observed_step_is_the_previous_distinct_time():
    # R: e <- d[-c(40, 41, 77), ]; m <- lm(y[-1] ~ y[-117], e); c(nobs(m), logLik(m))
    expected = (116, -221.42247)
    assert with_gaps(dates("B"), frequency="observed") == expected


def test_trading_days_are_refused_with_the_key_that_settles_them():
    record = refusal(table().assign(t=dates("B")), "y ~ lag(y)", data=TIME)
    assert "frequency: observed" in message(record, "same-rows")


@pytest.mark.parametrize(
    ("times", "frequency"), [(dates("D"), "fortnight"), (range(120), "day"), (dates("15min"), "15m")]
)
def test_a_frequency_that_does_not_suit_the_times_is_an_error(times, frequency):
    with pytest.raises(SpecError, match=r"data\.frequency"):
        with_gaps(times, frequency=frequency)


def test_a_lag_stays_in_its_group_and_is_missing_after_a_gap():
    frame = panel().drop(49).sample(frac=1, random_state=0)
    record = run(frame, "y ~ lags(y, 2) + lag(g)", data=PANEL)
    # R: e <- d[-50, ]; L <- function(x, k) x[match(e$t - 4 * k, e$t)]; m <- lm(y ~ L(y, 1) + L(y, 2) + L(g, 1), e);
    #    c(nobs(m), 6, logLik(m))
    expected = (109, 6, -207.96365)
    assert (record.rows.used, record.candidates[0].k, record.candidates[0].loglik) == approx(expected)


def test_a_test_block_is_predicted_one_step_ahead():
    record = run(table(), "y ~ lag(y)", data=TIME, cv={"folds": 3, "test_size": 10})
    # R: d$l <- c(NA, d$y[-120]); mean(sapply(c(90, 100, 110), function(s) (d$y[s + 1:10] - predict(lm(y ~ l, d[1:s,
    #    ]), d[s + 1:10, ]))^2))
    expected = 1.8083163
    assert record.candidates[0].cv.mean == approx(expected)


def test_the_start_of_a_series_is_lost_to_all_candidates_but_not_held_against_the_limit():
    record = run(panel(), "y ~ lag(x, 5)", "y ~ x", data=PANEL | {"max_dropped": 0})
    # R: logLik(lm(y ~ x, d[-(1:20), ]))
    assert (record.rows.used, record.candidates[1].loglik) == (100, approx(-164.46841))
    assert "same-rows" in codes(record)


def test_a_lag_of_a_function_is_the_function_of_the_lag():
    record = run(table(), "y ~ lag(log(size), 2)", "y ~ log(lag(lag(size)))", data=TIME)
    # R: logLik(lm(y[3:120] ~ log(size[1:118]), d))
    expected = -227.48054
    assert [found.loglik for found in record.candidates] == approx([expected, expected])


def test_lags_of_a_yes_or_no_response_are_lags_of_the_event():
    record = run(table().assign(hit=lambda d: np.where(d.hit, "yes", "no")), "hit ~ lags(hit, 2)", data=TIME)
    # R: logLik(glm(hit[3:120] ~ hit[2:119] + hit[1:118], binomial, d))
    expected = -71.077278
    assert record.candidates[0].loglik == approx(expected)


def test_a_lag_refuses_repeated_times_and_offers_a_group():
    assert "data.group" in message(refusal(panel(), "y ~ lag(y)", data=TIME), "duplicate-time")


@pytest.mark.parametrize(("right", "data"), [("lag(y, 0)", TIME), ("lag(y, -1)", TIME), ("lag(y)", {})])
def test_a_lag_needs_a_time_column_and_looks_only_back(right, data):
    with pytest.raises(SpecError, match=r"a lag|k must be a whole number from 1"):
        run(table(), f"y ~ {right}", data=data)
