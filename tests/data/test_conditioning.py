"""Awkward units and redundant columns change no score. R's preamble is in jobs.py."""

import numpy as np
import pytest
from jobs import codes, message, run, scored, table
from pytest import approx

from prefect_parsimony.data.conditioning import r_factor_of


@pytest.mark.parametrize("apart", [1, 1e-2, 1e-5, 1e-9])
def test_a_large_r_factor_keeps_its_digits_however_close_two_columns_are(apart):
    matrix = np.random.default_rng(0).normal(size=(4_000, 5))
    matrix[:, 4] = matrix[:, 3] + apart * matrix[:, 4]
    expected = np.abs(np.linalg.qr(matrix, mode="r").diagonal())
    assert np.abs(r_factor_of(matrix).diagonal()) == approx(expected, rel=1e-10, abs=0)


@pytest.mark.parametrize("right", ["year + I(year^2) + I(year^3)", "poly(year, 3, raw = TRUE)"])
def test_a_raw_cubic_in_year_is_the_orthogonal_cubic(right):
    frame = table().assign(year=lambda d: 2000 + 5 * d.x)
    # R: fit <- function(d) lm(y ~ poly(x, 3), d); c(5, logLik(fit(d)), cv(fit, function(te, m) (te$y - m)^2)[1])
    expected = (5, -194.7387, 1.5986525)
    found = scored(frame, f"y ~ {right}")
    assert (found.k, found.loglik, found.cv.mean) == approx(expected)


@pytest.mark.parametrize(("unit", "origin"), [(1e13, 0), (1e-13, 0), (1, 1e9), (1e200, 0)])
@pytest.mark.parametrize(
    ("response", "expected"),
    [
        # R: logLik(lm(y ~ x + z, d))
        ("y", -188.45316),
        # R: logLik(glm(hit ~ x + z, binomial, d))
        ("hit", -69.400857),
    ],
)
def test_no_column_is_lost_to_its_size(response, expected, unit, origin):
    frame = table().assign(x=lambda d: d.x * unit + origin)
    assert scored(frame, f"{response} ~ x + z").loglik == approx(expected)


@pytest.mark.parametrize("extra", ["I(2 * x + 1)", "constant", "one_label"])
def test_an_aliased_column_is_reported_and_not_counted(extra):
    record = run(table().assign(constant=0.1, one_label="k"), f"y ~ x + {extra}")
    # R: logLik(lm(y ~ x, d))
    assert (record.candidates[0].k, record.candidates[0].loglik) == (3, approx(-195.02826))
    assert extra in message(record, "aliased")


def test_nearly_equal_columns_are_not_aliased():
    record = run(table().assign(twin=lambda d: d.x + 1e-6 * d.z), "y ~ x + twin")
    # R: logLik(lm(y ~ x + z, d))
    assert record.candidates[0].loglik == approx(-188.45316)
    assert "aliased" not in codes(record)
