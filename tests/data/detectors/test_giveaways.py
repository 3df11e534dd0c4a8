"""Columns that were written down with the response are found by their values, and honest ones are left alone."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from prefect_parsimony.data.detectors import gather
from prefect_parsimony.data.detectors.giveaways import find_giveaways


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def signs(columns, y):
    return {each.column: each.sign for each in find_giveaways(gather(pd.DataFrame(columns), pd.Series(y)))}


@pytest.mark.parametrize(("rows", "shift"), [(150, -1), (800, 1), (3_000, -3.5)])
def test_what_is_recorded_after_an_event(rng, rows, shift):
    x = rng.normal(size=rows)
    y = rng.random(rows) < expit(x + shift)
    reasons, amounts = rng.choice(["price", "moved", "service"], rows), rng.gamma(2, 50, rows).round(2)
    filled = {
        "gap": pd.Series(reasons).where(y),
        "word": np.where(y, reasons, "still active"),
        "refund": np.where(y, amounts, 0),
        "balance": np.where(y, 0, amounts),
        "with slips": np.where(y ^ (rng.random(rows) < 0.005), amounts, 0),
        "closed": pd.Series(pd.date_range("2022", periods=rows)).where(y),
    }
    renamed = {"state": np.where(y, rng.choice(["late", "lost"], rows), rng.choice(["paid", "open"], rows))}
    honest = {
        "x": x,
        "strong": rng.normal(8 * y),
        "flag": y ^ (rng.random(rows) < 0.1),
        "calls": rng.poisson(1 + 3 * y),
    }
    assert signs(filled | renamed | honest, y * 1.0) == dict.fromkeys(filled, "filled") | {"state": "repeats"}


def test_a_reason_for_one_of_three_classes(rng):
    y = rng.choice(["won", "lost", "open"], 300)
    assert signs({"why": pd.Series(rng.choice(["price", "late"], 300)).where(y == "lost")}, y) == {"why": "filled"}


def test_the_cost_of_claims_beside_their_count(rng):
    count = rng.poisson(0.3, 600) * 1.0
    assert signs({"cost": (count * rng.gamma(2, 500, 600)).round(2)}, count) == {"cost": "filled"}


@pytest.mark.parametrize(("name", "first", "last"), [("a", 1_200, 2_500), ("futime", 0, 1_500)])
def test_a_time_that_the_event_cuts_short(rng, name, first, last):
    event, end = rng.exponential(1_500, 900), rng.uniform(first, last, 900)
    assert signs({name: np.ceil(np.minimum(event, end))}, (event < end) * 1.0) == {name: "follow-up"}


def test_numbers_that_were_handed_out_by_outcome(rng):
    numbers = np.sort(rng.choice(1_500, 500, replace=False)) * 1.0
    assert signs({"a": numbers}, (np.arange(500) < 150) * 1.0) == {"a": "numbered"}


def test_what_is_computed_from_a_number_and_a_law_with_little_noise(rng):
    y = pd.Series(rng.lognormal(5, 0.4, 400).round(2))
    computed = {"tax": (0.19 * y).round(2), "log": np.log(y), "rank": y.rank(), "band": pd.qcut(y, 4).astype(str)}
    assert signs(computed | {"gauge": y + rng.normal(0, 0.5, 400)}, y) == dict.fromkeys(computed, "computed")


def test_the_parts_of_a_total_and_a_price_per_unit(rng):
    a, b = rng.uniform(20, 200, (2, 300)).round()
    assert signs({"a": a, "b": b}, a + b) == {"a": "sum", "b": "sum"}
    price = (a * rng.uniform(2_000, 5_000, 300)).round(-2)
    assert signs({"area": a, "per metre": (price / a).round(2)}, price) == {"per metre": "ratio"}


@pytest.mark.parametrize(("whole", "decimals"), [(1, 3), (100, 1)])
def test_the_numerator_of_a_share(rng, whole, decimals):
    eligible = rng.integers(50, 5_000, 300).astype(float)
    members = (eligible * rng.uniform(0.1, 1.5, 300).clip(0, 1)).round()
    members[:3] = 0
    columns, share = {"members": members, "eligible": eligible}, whole * members / eligible
    assert signs(columns, share.round(decimals)) == {"members": "ratio"}
    assert signs(columns, (share * rng.lognormal(0, 0.02, 300)).round(decimals)) == {}


@pytest.mark.parametrize("fee", [0.7, 3.0, 1975.0])
def test_a_column_that_is_constant_wherever_the_response_is_positive(rng, fee):
    y = np.append(rng.lognormal(size=297), [0, 0, 0])
    assert signs({"x": rng.lognormal(size=300), "fee": np.where(y > 0, fee, 9.0)}, y) == {}
