"""The values decide what a column is. Each table is tried under a plain name and under misleading ones."""

from pathlib import Path

import first_specs
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from prefect_parsimony.schema.formula.expressions import columns_of
from prefect_parsimony.schema.formula.syntax import scan


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def start(columns, *words, response="y"):
    return first_specs.start(columns, "--force", *words, response=response)


def numbers(spec):
    """The predictors that are amounts."""
    factors = scan(spec.candidates[0].formula).factors
    return {column.name for each in factors for column in columns_of(each.expression)} - set(spec.data.categorical)


@pytest.mark.parametrize("name", ["exposure", "population", "years_insured", "v"])
def test_a_count_in_proportion_to_a_column_gets_it_as_exposure(rng, name):
    x, size = rng.normal(size=1_500), rng.uniform(0.05, 1, 1_500).round(2)
    assert start({"x": x, name: size, "y": rng.poisson(2 * size * np.exp(0.4 * x))}).exposure == name


@pytest.mark.parametrize("name", ["population", "residents"])
def test_large_counts_in_proportion_to_a_population(rng, name):
    x, size = rng.normal(size=300), rng.lognormal(10, 1, 300).astype(int)
    spec = start({"x": x, name: size, "y": rng.poisson(0.01 * size * np.exp(0.2 * x))})
    assert (spec.exposure, spec.candidates[0].family) == (name, "negative_binomial")


@pytest.mark.parametrize("name", ["area", "v"])
def test_a_measurement_in_proportion_to_a_column_keeps_it_as_a_predictor(rng, name):
    size = rng.lognormal(4, 0.6, 400).round()
    spec = start({name: size, "y": (3_000 * size * rng.lognormal(0, 0.1, 400)).round(-2)})
    assert (spec.exposure, numbers(spec)) == (None, {name})


def test_costs_with_zeros_in_proportion_to_the_time_insured_are_amounts(rng):
    size = rng.uniform(0.05, 1, 2_000).round(2)
    spec = start({"x": rng.normal(size=2_000), "exposure": size, "y": rng.gamma(2 * rng.poisson(size), 400).round()})
    assert (spec.exposure, spec.candidates[0].family) == ("exposure", "tweedie")


@pytest.mark.parametrize("name", ["exposure", "population", "ad_exposure", "policy_years"])
@pytest.mark.parametrize("kind", ["unrelated", "root", "event", "price"])
def test_a_name_makes_no_exposure(rng, name, kind):
    x, size = rng.normal(size=800), rng.lognormal(0, 0.7, 800).round(2) + 0.01
    y = {
        "unrelated": rng.poisson(np.exp(x / 2)),
        "root": rng.poisson(3 * np.sqrt(size)),
        "event": (rng.random(800) < size / 10).astype(int),
        "price": (2e5 + 3e4 * x + rng.normal(0, 2e4, 800)).round(-2),
    }[kind]
    spec = start({"x": x, name: size, "y": y})
    assert (spec.exposure, numbers(spec)) == (None, {"x", name})
    assert (spec.candidates[0].family == "binomial") == (kind == "event")


@pytest.mark.parametrize("effect", [0.5, 0.0])
@pytest.mark.parametrize("in_order", [False, True])
@pytest.mark.parametrize("name", ["age_of_customer", "years_as_client", "items_per_store", "amount_paid"])
def test_quantities_stay_predictors(rng, name, in_order, effect):
    amount = rng.gamma(6, 5, 800).round()
    table = pd.DataFrame({name: amount, "x": rng.normal(size=800), "y": effect * amount + rng.normal(size=800)})
    spec = start(table.sort_values(name) if in_order else table)
    assert (spec.data.group, numbers(spec)) == (None, {name, "x"})


@pytest.mark.parametrize("name", ["customer", "account_no", "risk_code", "size"])
def test_an_amount_that_the_response_follows_is_no_key_or_id_by_its_name(rng, name):
    for amount in (rng.integers(0, 40, 500), rng.lognormal(16, 0.5, 500).round()):
        assert name in numbers(start({name: amount, "y": amount / amount.std() + rng.normal(size=500)}))


@pytest.mark.parametrize("name", ["policy_number", "v"])
@pytest.mark.parametrize("own", [3.0, 0.0])
@pytest.mark.parametrize("numbering", ["close", "sparse", "blocks"])
def test_a_key_that_repeats_is_the_group(rng, name, own, numbering):
    key = {
        "close": 500_000 + rng.permutation(1_200)[:200],
        "sparse": rng.integers(10**7, 10**8, 200),
        "blocks": np.arange(200) + 1,
    }[numbering]
    unit, income = np.repeat(np.arange(200), rng.integers(2, 7, 200)), rng.normal(50, 10, 200).round()
    y = 0.1 * income[unit] + rng.normal(0, own, 200)[unit] + rng.normal(size=len(unit))
    table = pd.DataFrame({name: key[unit], "income": income[unit], "y": y})
    spec = start(table if numbering == "blocks" else table.sample(frac=1, random_state=0))
    assert (spec.data.group, numbers(spec)) == (name, {"income"})


def test_units_without_a_key_stay_together_and_keep_their_columns(rng, capsys):
    unit = rng.permutation(np.repeat(np.arange(150), 5))
    traits = {"income": rng.normal(50, 10, 150).round(1)[unit], "age": rng.integers(18, 80, 150)[unit]}
    spec = start(traits | {"y": 0.1 * traits["income"] + rng.normal(0, 3, 150)[unit] + rng.normal(size=750)})
    assert "income" in spec.cv.together
    assert "take cv.together out" in " ".join(capsys.readouterr().out.split())
    assert (spec.data.group, numbers(spec)) == (None, {"income", "age"})


def test_a_response_that_is_a_trait_of_the_group_gets_no_random_term(rng):
    unit = np.repeat(np.arange(60), 5)
    y = rng.integers(2, size=60)[unit] ^ (np.arange(300) == 7)
    spec = start({"ref": unit, "x": rng.normal(size=300), "y": np.where(y, "high", "low")})
    assert spec.data.group == "ref" and not any("|" in entry.formula for entry in spec.candidates)


@pytest.mark.parametrize(("words", "said"), [([], "that for new units"), (["--time", "day"], "take data.time out")])
def test_init_says_whether_the_error_will_be_that_for_new_units(rng, capsys, words, said):
    unit = rng.integers(80, size=400)
    start({"ref": unit, "day": np.arange(400) // 2, "y": rng.normal(rng.normal(0, 3, 80)[unit])}, *words)
    assert said in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize("name", ["classid", "v"])
@pytest.mark.parametrize("own", [1.5, 0.0])
def test_a_code_within_the_group_is_a_random_term(rng, name, own):
    room, x = rng.permutation(np.repeat(np.arange(60), 10)), rng.normal(size=600)
    y = x + rng.normal(0, own, 60)[room] + rng.normal(size=600)
    spec = start({"x": x, name: 100 * (room // 3) + room % 3, "school": room // 3, "y": y}, "--group", "school")
    assert numbers(spec) == {"x"}
    assert f"y ~ x + (1 | school) + (1 | {name})" in [entry.formula for entry in spec.candidates]


@pytest.mark.parametrize("name", ["pid", "v"])
@pytest.mark.parametrize("numbers_in_use", [400, 2_000, 10**6, 10**9])
def test_a_number_for_each_row_is_the_id(rng, name, numbers_in_use):
    x = rng.normal(size=400)
    spec = start({name: rng.choice(numbers_in_use, 400, replace=False), "x": x, "y": x + rng.normal(size=400)})
    assert (spec.data.id, numbers(spec)) == (name, {"x"})


def test_a_grid_of_doses_and_a_lone_counter_are_predictors(rng):
    steps, noise = np.arange(100), rng.normal(size=100)
    assert "v" in numbers(start({"v": 5 * steps, "x": noise[::-1], "y": steps / 20 + noise}))
    assert "v" in numbers(start({"v": steps, "y": steps / 20 + noise}))


def test_codes_with_effects_of_their_own_are_labels_and_a_curve_is_not(rng):
    code, noise = rng.integers(0, 8, 600), rng.normal(size=600)
    effects = np.array([0, 3, -2, 1, 4, -3, 2, 0])
    assert start({"v": code, "y": effects[code] + noise}).data.categorical == ("v",)
    for curve in (np.log1p(code) * 4, (code - 3.0) ** 2, 5.0 * (code > 5)):
        assert numbers(start({"v": code, "y": curve + noise})) == {"v"}


@pytest.mark.parametrize("name", ["y", "price", "class"])
def test_the_response_s_name_changes_no_family(rng, name):
    x = rng.normal(size=400)
    for y, family in ((rng.binomial(7, expit(x / 4 - 2)), "poisson"), (np.digitize(x, [-1, -0.3, 0.3, 1]), "gaussian")):
        assert start({"x": x + rng.normal(size=400), name: y}, response=name).candidates[0].family == family


def test_codes_that_the_predictors_put_in_another_order_are_classes(rng):
    kind = rng.integers(0, 5, 400)
    spec = start({"x": np.array([2, 0, 4, 1, 3])[kind] + rng.normal(size=400), "y": kind + 1})
    assert spec.candidates[0].family == "multinomial"


def test_a_date_along_which_the_response_drifts_is_the_time_in_any_order(rng):
    day, x = rng.integers(0, 900, 700), rng.normal(size=700)
    table = {"sold": pd.Timestamp("2022") + pd.to_timedelta(day, "D"), "x": x}
    assert start(table | {"y": rng.normal(size=900).cumsum()[day] + 3 * x}).data.time == "sold"
    steady = start(table | {"y": 3 * x + rng.normal(size=700)})
    assert steady.data.time is None
    assert "weekday(sold)" in steady.candidates[0].formula


def test_a_column_that_gives_the_answer_away_is_left_out_and_a_strong_one_stays(rng, capsys):
    x = rng.normal(size=600)
    y = (rng.random(600) < expit(6 * x)).astype(int)
    assert numbers(start({"x": x, "refund": y * rng.gamma(2, 30, 600).round(2), "y": y})) == {"x"}
    assert "# Left out: refund, because" in Path("spec.yaml").read_text()
    assert "known_in_advance" in capsys.readouterr().out


def test_a_run_of_nines_is_pointed_out_and_an_option_makes_it_a_gap(rng, capsys):
    table = {"x": np.where(np.arange(100) % 10, rng.normal(size=100), -999), "y": rng.normal(size=100)}
    assert start(table).data.missing == ()
    assert "--missing=-999" in capsys.readouterr().out
    table |= {"z": ["unknown", *rng.normal(size=99)], "y": ["lost", *table["y"][1:]]}
    assert start(table, "--missing", "-999", "--missing", "lost").data.missing == ("-999", "lost", "unknown")


@pytest.mark.parametrize(
    ("rows", "groups", "folds"), [(2_000, 0, 5), (50_000, 0, 3), (2_000, 500, 5), (5_000, 20, None), (5_000, 500, 5)]
)
def test_the_folds_get_fewer_as_the_rows_and_the_groups_grow(rng, rows, groups, folds):
    x = rng.normal(size=rows)
    columns = {"x": x, "y": rng.normal(x)} | ({"site": rng.integers(groups, size=rows)} if groups else {})
    assert start(columns, *(["--group", "site"] if groups else [])).cv.folds == folds


@pytest.mark.parametrize(("effect", "term"), [(np.log, "sqrt(pmax(x, 0))"), (lambda x: x, "x"), (np.zeros_like, "x")])
def test_a_long_tail_enters_by_its_root_only_if_that_follows_the_response_better(rng, effect, term):
    x = rng.lognormal(0, 1.2, 800)
    assert start({"x": x, "y": effect(x) + rng.normal(size=800)}).candidates[0].formula == f"y ~ {term}"


@pytest.mark.parametrize("options", [(), ("--time", "t")])
def test_a_very_long_table_is_chosen_on_a_part(rng, monkeypatch, options):
    monkeypatch.setattr("prefect_parsimony.init.candidates._ROWS_TO_CHOOSE", 1_000)
    table = {"x": rng.normal(size=1_200), "t": rng.integers(50, size=1_200), "y": rng.normal(size=1_200)}
    assert start(table, *options).cv.most_rows == 1_000
