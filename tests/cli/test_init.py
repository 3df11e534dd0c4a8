from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from first_specs import run_init, start

import prefect_parsimony
from prefect_parsimony import ParsimonyError

ROWS = 120
random = np.random.default_rng(0)
X = random.normal(size=ROWS)
NOISE = random.normal(size=ROWS)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def choose(spec):
    quick = {"assess": False, "cv": spec.cv.model_copy(update={"repeats": 1})}
    return prefect_parsimony.select(spec.model_copy(update=quick))


def searches(spec):
    return [entry for entry in spec.candidates if entry.search]


@pytest.mark.parametrize(
    ("y", "families", "event"),
    [
        (X + NOISE, ["gaussian"], None),
        (np.round(100 + 10 * (X + NOISE)), ["gaussian"], None),
        (np.round(np.maximum(400 * (X + NOISE), 0)), ["gaussian", "tweedie"], None),
        (np.exp(X + NOISE), ["gaussian", "lognormal"], None),
        (random.poisson(np.exp(X)), ["negative_binomial"], None),
        ((X + NOISE > 0).astype(int), ["binomial"], None),
        ((X + NOISE > 0) + 1, ["binomial"], "2"),
        (np.where(X + NOISE > 0, "Yes", "No"), ["binomial"], None),
        (np.where(X + NOISE > 0.5, "left", "stayed"), ["binomial"], "left"),
    ],
)
def test_the_family_suits_the_response_and_the_spec_runs(y, families, event):
    spec = start({"x": X, "y": y})
    assert ([candidate.family for candidate in searches(spec)], spec.event) == (families, event)
    record = choose(spec)
    assert record.candidate(record.chosen).cv.mean < 0.9 * record.cv.constant.mean


def test_classes_coded_as_numbers_are_not_counts(capsys):
    assert searches(start({"x": X, "y": np.digitize(X + NOISE, [-0.4, 0.8])}))[0].family == "multinomial"
    scores = {"x": X, "y": np.digitize(X + NOISE, [-1.5, -0.8, 0])}
    assert searches(start(scores, "--force"))[0].family == "gaussian"
    assert "pass --classes" in capsys.readouterr().out
    assert [entry.family for entry in searches(start(scores, "--force", "--classes"))] == ["multinomial", "ordinal"]
    assert searches(start({"x": X, "y": random.poisson(0.3, ROWS)}, "--force"))[0].family != "gaussian"


def test_awkward_columns_are_pointed_out_and_the_spec_still_runs(capsys):
    rows = np.arange(ROWS)
    columns = {
        "Order ID": rows + 1000,
        "customer": rows // 6,
        "单价 (元)": X,
        "size: #1": np.where(rows % 3, "big", "small"),
        "zip": np.where(rows % 2, "01234", "99999"),
        "constant": 1,
        "sparse": np.where(rows % 2, X, np.nan),
        "asked": ["unknown", *random.normal(size=ROWS - 1)],
        "dirty": ["about 5", *NOISE[:-1]],
        "due": "03/04/2026",
        "true": X + NOISE,
    }
    spec = start(columns, "--out", "specs/first.yaml", response="TRUE")
    assert (spec.data.source, spec.data.id, spec.data.group) == ("../data.csv", "Order ID", "customer")
    assert (spec.data.categorical, spec.data.missing) == (("zip",), ("unknown",))
    assert {entry.formula for entry in spec.candidates} == {
        "true ~ `单价 (元)` + `size: #1` + zip + sparse + asked",
        "true ~ `单价 (元)` + `size: #1` + zip + sparse + asked + (1 | customer)",
        "",
    }
    text = Path("specs/first.yaml").read_text(encoding="utf-8")
    assert all(f"# Left out: {name}," in text for name in ("constant", "dirty", "due"))
    assert "customer is the group column" in capsys.readouterr().out
    assert choose(spec).rows.used == ROWS


def test_no_column_is_dropped_for_its_place_and_every_row_gets_a_prediction():
    columns = {f"x{n}": random.normal(size=ROWS) for n in range(50)} | {"last": X, "g": np.where(X > 0, "a", "b")}
    spec = start(columns | {"y": X + NOISE / 3})
    model = prefect_parsimony.fit(spec.model_copy(update={"assess": False}))
    new = pd.DataFrame(columns)[:20].assign(g="never seen", x3=np.nan)
    assert np.corrcoef(model.apply(new).values, X[:20])[0, 1] > 0.9


def test_the_columns_do_not_depend_on_the_response():
    columns = {f"x{n}": random.normal(size=ROWS) for n in range(5)}
    first, second = (start(columns | {"y": y}, "--force") for y in (columns["x0"] + NOISE, NOISE))
    assert first.candidates == second.candidates


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("year", 70 + np.arange(ROWS) * 13 // ROWS, None),
        ("Year", 1900 + np.arange(ROWS), "time"),
        ("date", pd.date_range("2024-01-01", periods=ROWS), "time"),
        ("born", pd.date_range("2024-01-01", periods=ROWS)[np.arange(ROWS) * 7 % ROWS], "time"),
        ("born", pd.Timestamp("1950") + pd.to_timedelta(abs(NOISE[::-1] * 9_000).round(), "D"), None),
        ("Subject", 308 + np.arange(ROWS) // 10, "group"),
        ("subject", np.minimum(np.arange(ROWS) // 4, 9), "group"),
        ("patientNumber", np.arange(ROWS) % 30, "group"),
        ("plant", 1 + np.arange(ROWS) // 6, "group"),
        ("child", np.minimum(random.poisson(1.5, ROWS), 5), None),
        ("store_id", np.arange(ROWS) % 6, None),
        ("row", 1 + np.arange(ROWS), "id"),
    ],
)
def test_a_column_has_a_role_only_where_that_is_plain(name, values, role):
    spec = start({name: values, "x": X, "y": X + NOISE})
    assert {key: column for key, column in spec.roles.items() if column == name} == (
        {f"data.{role}": name} if role else {}
    )
    assert (name in spec.candidates[0].formula) == (role in (None, "time"))
    assert choose(spec).rows.used == ROWS


@pytest.mark.parametrize(("name", "words"), [("Exposure", []), ("years_insured", []), ("w", ["--exposure", "w"])])
def test_an_exposure_is_declared_and_is_no_predictor(name, words):
    years = 1 + np.arange(ROWS) % 9
    spec = start({"x": X, name: years, "y": random.poisson(30 * years * np.exp(X / 3))}, *words)
    assert (spec.exposure, spec.candidates[0].formula) == (name, "y ~ x")
    assert choose(spec).cv.loss == "poisson_deviance"


def test_options_set_the_roles_and_the_goal():
    rows = np.arange(ROWS)
    spec = start(
        {"g": rows % 6, "step": rows // 6, "x": X, "y": X + NOISE},
        "--group",
        "G",
        "--time",
        "step",
        "--goal",
        "explain",
    )
    assert (spec.data.group, spec.data.time, spec.goal) == ("g", "step", "explain")
    assert choose(spec).chosen.startswith("searched")


def test_interpretable_makes_the_trees_benchmarks():
    spec = start({"x": X, "z": NOISE, "y": np.sign(X * NOISE) + X / 100}, "--interpretable")
    assert {entry.name for entry in spec.candidates if entry.role == "benchmark"} == {"boosted", "forest"}
    record = choose(spec)
    assert record.candidate(record.chosen).k is not None
    assert "benchmark-ahead" in {found.code for found in record.findings}


def test_interpretable_finds_steps_in_a_few_hundred_rows():
    x, z, noise = np.random.default_rng(1).normal(size=(3, 400))
    spec = start({"x": x, "z": z, "y": 3.0 * (x > 0.3) - 2.0 * (z > 0) * (x > 0) + noise / 4}, "--interpretable")
    assert choose(spec).chosen == "additive"


def test_a_response_that_is_often_missing_raises_the_allowance():
    spec = start({"x": X, "y": np.where(np.arange(ROWS) % 3, X + NOISE, np.nan)})
    assert spec.data.max_dropped == 0.35
    assert choose(spec).rows.used == 80


def test_reading_options_pass_into_the_spec():
    Path("data.csv").write_text("x;y\n" + "".join(f"{n};{n},{n % 7}25\n" for n in range(1, 20)))
    with pytest.raises(ParsimonyError, match=r"data\.decimal"):
        run_init("data.csv", "--response", "y")
    assert run_init("data.csv", "--response", "y", "--decimal", ",").data.decimal == ","


def test_a_spec_is_replaced_only_by_force():
    Path("spec.yaml").write_text("mine")
    with pytest.raises(ParsimonyError, match="--force"):
        start({"x": X, "y": NOISE})
    assert Path("spec.yaml").read_text() == "mine"
    assert start({"x": X, "y": NOISE}, "--force").response == "y"


@pytest.mark.parametrize(
    ("columns", "words", "cause"),
    [
        ({"x": X, "yy": X}, [], "Did you mean 'yy'"),
        ({"x": X, "y": 1}, [], "one value"),
        ({"x": X, "y": X}, ["--group", "xx"], "no column 'xx'"),
        ({"x": X, "y": X}, ["--time", "y"], "a column of their own"),
        ({"x": abs(X), "y": X}, ["--exposure", "x"], "exposure for counts"),
        ({"x": [1, 2, 3], "y": list("abc")}, [], "3 labels"),
        ({"x": [1, 2, 3], "y": ["1", "2", "lost"]}, [], "holds text"),
        ({"x": X, "y": X}, ["--decimal", "x"], "decimal"),
        ({"x": X, "y": X}, ["--out", "data.csv/spec.yaml"], "Cannot write"),
    ],
)
def test_bad_input_names_the_cause(columns, words, cause):
    with pytest.raises(ParsimonyError, match=cause):
        start(columns, *words)


@pytest.mark.parametrize(
    ("file", "response", "out", "name"),
    [
        ("data.csv", "sales", "sales/spec.yaml", "data-sales"),
        ("2024 Q1.csv.gz", "cost/unit (€)", "spec.yml", "2024-Q1-cost-unit"),
        ("销" * 60 + ".csv", "量" * 90, "spec.yaml", "销" * 24 + "-" + "量" * 24),
        ("data.csv", "sales", "job.yaml", "job"),
    ],
)
def test_specs_with_the_default_file_name_get_names_of_their_own(file, response, out, name):
    pd.DataFrame({"x": X, response: X + NOISE}).to_csv(file, index=False)
    assert run_init(file, "--response", response, "--out", out).name == name


def test_rows_to_skip_are_written_as_a_list():
    assert start({"x": X, "y": X + NOISE}, "--skip-rows", "3,5").data.skip_rows == (3, 5)


def test_a_file_without_a_header_gets_its_columns_from_an_option():
    pd.DataFrame({"x": X, "y": X + NOISE}).to_csv("data.csv", index=False, header=False)
    with pytest.raises(ParsimonyError, match=r"no header.*--columns"):
        run_init("data.csv", "--response", "y")
    spec = run_init("data.csv", "--response", "y", "--columns", "Bob's: x, y")
    assert (spec.data.columns, choose(spec).rows.used) == (("Bob's: x", "y"), ROWS)


@pytest.mark.parametrize(
    ("labels", "order"),
    [
        (["Low", "Medium", "High"], True),
        (["2-5 years", "6-10 years", "11+"], True),
        (["oak", "ash", "elm"], False),
    ],
)
def test_text_classes_get_their_order_where_it_is_plain(labels, order):
    spec = start({"x": X, "y": np.array(labels)[np.digitize(X + NOISE, [-0.5, 0.5])]})
    assert spec.order == (tuple(labels) if order else ())
    assert [entry.family for entry in searches(spec)] == (["ordinal", "multinomial"] if order else ["multinomial"])
    record = choose(spec.model_copy(update={"candidates": tuple(searches(spec))}))
    assert record.candidate(record.chosen).family == ("ordinal" if order else "multinomial")


def test_counts_with_extra_zeros_are_chosen_among_by_the_log_score():
    generator = np.random.default_rng(1)
    spec = start({"x": X, "y": generator.poisson(np.exp(2 + X / 4)) * (generator.random(ROWS) > 0.4)})
    assert spec.cv.loss == "log_score"
    assert choose(spec).chosen == "zero-inflated: x | x"
    plain = start({"x": X, "y": generator.negative_binomial(1, 0.3, ROWS)}, "--force")
    assert (plain.cv.loss, len(searches(plain))) == (None, 1)


def test_repeated_measures_get_mixed_models():
    subject, week = np.divmod(np.arange(ROWS), 6)
    y = 2 * X[subject] + (1 + NOISE[subject]) * week + X[::-1] / 2
    spec = start({"subject": subject + 1, "week": week, "y": y}, "--goal", "explain")
    assert [entry.formula for entry in searches(spec)[1:]] == [
        "y ~ week + I(week^2) + (1 | subject)",
        "y ~ week + I(week^2) + (week | subject)",
    ]
    assert choose(spec.model_copy(update={"candidates": tuple(searches(spec))})).chosen.startswith("mixed slopes")


def test_a_rare_first_level_is_not_the_reference():
    zone = np.array(["a"] * 6 + ["b"] * 34 + ["c"] * 80)
    spec = start({"zone": zone, "y": 3 * (zone == "b") + NOISE}, "--interpretable")
    terms = [each.term for each in choose(spec).model.coefficients]
    assert terms == ["(Intercept)", 'relevel(zone, "c")[a]', 'relevel(zone, "c")[b]']


MONTHS = pd.date_range("2001-01-01", periods=ROWS, freq="MS")
WAVE = 50 + 10 * np.sin(np.arange(ROWS) * np.pi / 6) + NOISE


def test_a_horizon_finds_the_time_the_series_and_the_season():
    shuffled = pd.DataFrame({"when": MONTHS, "y": WAVE}).sample(frac=1, random_state=0)
    spec = start(shuffled, "--horizon", "6")
    assert (spec.data.time, spec.horizon, spec.by, spec.data.season) == ("when", 6, None, None)
    assert start({"t": np.arange(ROWS), "y": WAVE}, "--horizon", "6", "--force").data.season == 12
    assert start({"t": np.arange(ROWS), "y": NOISE.cumsum()}, "--horizon", "6", "--force").data.season is None
    stores = {"when": [*MONTHS, *MONTHS], "store": np.repeat([7, 8], ROWS), "y": [*WAVE, *WAVE]}
    assert start(stores, "--horizon", "6", "--force").by == "store"
    with pytest.raises(ParsimonyError, match="no one column tells the series apart"):
        start(stores | {"store": 7}, "--horizon", "6", "--force")


def test_without_a_horizon_a_monthly_series_gets_its_months(capsys):
    assert searches(start({"date": MONTHS, "y": WAVE}))[0].formula == "y ~ date + month(date)"
    assert "pass --horizon" in capsys.readouterr().out


def test_years_at_a_company_are_no_company_s_code():
    spec = start({"YearsAtCompany": np.arange(ROWS) % 9, "company": np.arange(ROWS) % 4, "y": X})
    assert spec.data.categorical == ("company",)


def test_a_factor_of_many_small_levels_becomes_a_random_term():
    spec = start({"x": np.tile(X, 5), "village": [f"v{row % 150}" for row in range(600)], "y": np.tile(NOISE, 5)})
    assert [entry.formula for entry in spec.candidates if "village" in entry.formula] == ["y ~ x + (1 | village)"]


def test_a_few_even_codes_are_pointed_out(capsys):
    start({"diet": np.arange(ROWS) % 4 + 1, "children": random.poisson(0.7, ROWS), "y": NOISE})
    assert "may be codes: diet. " in capsys.readouterr().out


def test_a_row_counter_is_neither_the_time_nor_a_regressor():
    spec = start({"rownames": np.arange(ROWS), "time": 1973 + np.arange(ROWS) / 12, "y": NOISE}, "--horizon", "6")
    assert (spec.data.time, any("rownames" in entry.formula for entry in spec.candidates)) == ("time", False)
