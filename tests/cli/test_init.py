import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import prefect_parsimony
from prefect_parsimony import ParsimonyError, Spec
from prefect_parsimony.cli import init

ROWS = 120
random = np.random.default_rng(0)
X = random.normal(size=ROWS)
NOISE = random.normal(size=ROWS)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_init(*words):
    parser = argparse.ArgumentParser()
    init.add_parser(parser.add_subparsers())
    arguments = parser.parse_args(["init", *words])
    assert arguments.handler(arguments) == 0
    return Spec.load(arguments.out)


def start(columns, *words, response="y"):
    pd.DataFrame(columns).to_csv("data.csv", index=False)
    return run_init("data.csv", "--response", response, *words)


def choose(spec):
    return prefect_parsimony.select(spec.model_copy(update={"assess": False}))


@pytest.mark.parametrize(
    ("y", "families", "event"),
    [
        (X + NOISE, ["gaussian"], None),
        (np.round(100 + 10 * (X + NOISE)), ["gaussian"], None),
        (np.exp(X + NOISE), ["gaussian", "lognormal"], None),
        (random.poisson(np.exp(X)), ["poisson", "negative_binomial"], None),
        ((X + NOISE > 0).astype(int), ["binomial"], None),
        ((X + NOISE > 0) + 1, ["binomial"], "2"),
        (np.where(X + NOISE > 0, "Yes", "No"), ["binomial"], None),
        (np.where(X + NOISE > 0.5, "left", "stayed"), ["binomial"], "left"),
    ],
)
def test_the_family_suits_the_response_and_the_spec_runs(y, families, event):
    spec = start({"x": X, "y": y})
    assert ([candidate.family for candidate in spec.candidates], spec.event) == (families, event)
    assert choose(spec).chosen.endswith("x")


def test_awkward_columns_are_pointed_out_and_the_spec_still_runs(capsys):
    rows = np.arange(ROWS)
    columns = {
        "Order ID": rows + 1000,
        "customer": rows // 6,
        "date": pd.date_range("2024-01-01", periods=ROWS),
        "单价 (元)": X,
        "size: #1": np.where(rows % 3, "big", "small"),
        "zip": np.where(rows % 2, "01234", "99999"),
        "constant": 1,
        "sparse": np.where(rows % 2, X, np.nan),
        "dirty": ["about 5", *NOISE[1:]],
        "due": "03/04/2026",
        "true": X + NOISE,
    }
    spec = start(columns, "--out", "specs/first.yaml", response="TRUE")
    assert (spec.data.source, spec.data.id, spec.data.categorical) == ("../data.csv", "Order ID", ("zip",))
    assert spec.candidates[0].formula == "true ~ `单价 (元)` + `size: #1` + zip"
    text = Path("specs/first.yaml").read_text(encoding="utf-8")
    assert "# group: customer" in text and "# time: date" in text
    assert all(f"# Left out: {name}," in text for name in ("constant", "sparse", "dirty", "due"))
    assert "customer looks like the group column" in capsys.readouterr().out
    assert "单价" in choose(spec).chosen


def test_many_columns_get_a_forward_search_that_the_rows_can_carry():
    (candidate,) = start({f"x{n}": random.normal(size=ROWS) for n in range(50)} | {"y": X}).candidates
    assert (candidate.search, candidate.formula.count("x")) == ("forward", 30)


@pytest.mark.parametrize(("name", "is_time"), [("Year", True), ("week", True), ("time", False), ("built_year", False)])
def test_unordered_whole_numbers_are_times_only_by_a_calendar_name(name, is_time):
    spec = start({name: 1700 + np.arange(ROWS) * 7 % 40, "y": X})
    assert (name not in spec.candidates[0].formula) == is_time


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
        ({"x": [1, 2, 3], "y": list("abc")}, [], "3 labels"),
        ({"x": [1, 2, 3], "y": ["1", "2", "?"]}, [], "holds text"),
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
