"""Copies, units that recur and drift are found in any order of the rows, and not where there are none."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from prefect_parsimony.data.detectors import find_dependence, gather
from prefect_parsimony.data.detectors.copies import find_copies


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def dependence(table):
    return find_dependence(gather(table.drop(columns="y"), table.y))


@pytest.mark.parametrize(("copied", "times"), [(200, 1), (200, 4), (10, 1)])
def test_each_copy_points_to_the_first_of_its_kind(rng, copied, times):
    source = rng.permutation([*range(200), *np.repeat(np.arange(copied), times)])
    rows = pd.DataFrame(rng.normal(size=(200, 3)).round(2)).take(source)
    assert find_copies(rows).tolist() == [source.tolist().index(each) for each in source]


@pytest.mark.parametrize(("rows", "columns", "levels"), [(100, 3, 2), (800, 3, 5), (800, 6, 4), (5_000, 4, 12)])
def test_rows_of_a_few_labels_are_equal_by_nature(rng, rows, columns, levels):
    table = pd.DataFrame(rng.integers(levels, size=(rows, columns)))
    assert table.duplicated().sum() > 20
    assert find_copies(table) is None


def test_another_column_shows_that_coarse_rows_are_copies(rng):
    table = pd.DataFrame({"a": rng.integers(3, size=200), "y": rng.integers(2, size=200), "b": rng.normal(size=200)})
    twice = pd.concat([table, table], ignore_index=True)
    assert find_copies(twice[["a", "y"]], [twice.b]).tolist() == [*range(200)] * 2


@pytest.mark.parametrize("is_event", [False, True])
@pytest.mark.parametrize(("count", "size"), [(60, 4), (250, 2), (40, 25)])
def test_units_are_found_with_a_key_and_without(rng, count, size, is_event):
    unit = rng.permutation(np.repeat(np.arange(count), size))
    own = rng.normal(0, 4, count)[unit]
    table = pd.DataFrame({"income": rng.normal(50, 10, count).round(1), "age": rng.integers(20, 70, count)}).take(unit)
    table = table.reset_index(drop=True).assign(x=rng.normal(size=len(unit)))
    table["y"] = (rng.random(len(unit)) < expit(own)) * 1.0 if is_event else rng.normal(own)
    found = dependence(table)[0][0]
    assert found.key is None
    assert table.groupby(list(found.columns)).ngroups > 0.7 * count and "x" not in found.columns
    assert dependence(table.assign(ref=[f"k{each}" for each in unit]))[0][0].key == "ref"


@pytest.mark.parametrize("seed", range(5))
def test_a_few_large_customers_do_not_hide_the_others(seed):
    rng = np.random.default_rng(seed)
    unit = rng.permutation(np.repeat(np.arange(60), 4))
    table = pd.DataFrame({"ref": [f"k{each}" for each in unit], "y": rng.lognormal(rng.normal(0, 2, 60)[unit], 0.4)})
    assert [each.key for each in dependence(table)[0]] == ["ref"]


def test_a_curve_and_a_factor_are_no_units(rng):
    table = pd.DataFrame({"age": rng.integers(18, 80, 900), "region": rng.choice(list("abcdefgh"), 900)})
    table["y"] = rng.normal(3 * np.sin(table.age / 6) + 2 * (table.region < "d"))
    assert dependence(table) == ((), ())


@pytest.mark.parametrize("rows", [150, 900])
def test_only_a_date_along_which_the_response_wanders_is_a_drift(rng, rows):
    sold, printed = rng.integers(900, size=(2, rows))
    days = pd.date_range("2021", periods=900)
    table = pd.DataFrame({"sold": days[sold], "printed": days[printed], "y": rng.normal(size=900).cumsum()[sold]})
    assert [each.column for each in dependence(table)[1]] == ["sold"]
