"""Every spec that `init` writes runs, and its model predicts the table's own rows."""

import first_specs
import numpy as np
import pandas as pd
import postgres_server
import pytest
import sqlalchemy as sa
from scipy.special import expit

from prefect_parsimony import fit
from prefect_parsimony.selection.procedure import prepare

NAMES = [
    *("x", "X", "Y", "pi", "Inf", "NA", "TRUE", "T", "C", "log", "s", "class", "Intercept", "prediction", "null", "no"),
    *("1st", "2024", "1e3", "a b", "a_b", "a.b", ".", "a:b", "a|b", "a~b", "a+b", "(a)", "[a]", "{a}", "a, b", "a #b"),
    *(
        "$a",
        "${a}",
        "%",
        "*a",
        "&a",
        "!a",
        "it's",
        '"a"',
        "a`b",
        "a\\b",
        "c\nd",
        " m² ",
        "单价（元）",
        "😀",
        "-",
        "x" * 300,
    ),
    *("id", "customer", "exposure", "population", "year", "date", "week", "store_id", "price", "weight", "status"),
]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def a_column(rng, rows):
    days = pd.Timestamp("2021") + pd.to_timedelta(rng.integers(0, 900, rows), "D")
    labels = np.array(["a", "B b", 'c"', "$d", "男", "e'", "1", "f\\"])
    shapes = [
        rng.normal(size=rows),
        rng.lognormal(0, 2, rows).round(2),
        rng.normal(size=rows) * 1e12,
        rng.poisson(2, rows),
        rng.integers(0, 2, rows),
        rng.random(rows) < 0.05,
        np.arange(rows) + rng.choice([0, 1, 1950]),
        np.arange(rows) // 4,
        np.arange(rows) % 6,
        rng.choice(10**7, rows, replace=False),
        rng.choice(labels[: rng.integers(2, 5)], rows),
        rng.choice(labels, rows, p=np.arange(1, 9) ** 2 / 204),
        [f"k{each}" for each in rng.integers(0, rows // 3, rows)],
        [f"row {each}" for each in range(rows)],
        [f"{each:04d}" for each in rng.integers(0, 12, rows)],
        [f"${each:,.2f}" for each in rng.lognormal(7, 1, rows)],
        ["unknown", *rng.normal(size=rows - 1).round(1)],
        [np.inf, *rng.normal(size=rows - 1)],
        days,
        days.sort_values(),
        pd.date_range("2020", periods=rows, freq="MS"),
        np.ones(rows),
    ]
    column = pd.Series(shapes[rng.integers(len(shapes))])
    return column.mask(rng.random(rows) < rng.choice([0, 0, 0, 0.03, 0.4, 1], p=[0.25, 0.25, 0.25, 0.1, 0.1, 0.05]))


def responses(rng, x):
    noisy = x + rng.normal(size=len(x))
    thirds = np.argsort(np.argsort(noisy)) * 3 // len(x)
    return {
        "number": noisy,
        "skewed": np.exp(noisy),
        "zeros": np.where(noisy > 0, np.exp(noisy) * 100, 0),
        "count": rng.poisson(np.exp(x / 2)),
        "extra zeros": rng.poisson(np.exp(2 + x / 4)) * (rng.random(len(x)) < 0.6),
        "event": (rng.random(len(x)) < expit(x)).astype(int),
        "words": np.where(noisy > 0, "left", "stayed"),
        "classes": np.array(["oak", "ash", "elm"])[thirds],
        "ordered": np.array(["low", "medium", "high"])[thirds],
    }


def a_job(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([24, 60, 130]))
    response, signal, given, *others = rng.choice(NAMES, rng.integers(3, 10), replace=False).tolist()
    x = rng.normal(size=rows)
    kinds = responses(rng, x)
    kind = list(kinds)[seed % len(kinds)]
    table = {name: a_column(rng, rows) for name in others} | {signal: x, response: kinds[kind]}
    roles = {"weights": rng.integers(1, 5, rows), "group": np.arange(rows) // 3, "time": np.arange(rows) // 2}
    if kind in ("skewed", "zeros", "count", "extra zeros", "event"):
        roles["exposure"] = rng.uniform(0.2, 1, rows)
    words = [[], [], [], ["--interpretable"], ["--goal", "explain"]][rng.integers(5)]
    if (role := str(rng.choice([*roles, "", "", ""]))) and "`" not in given:
        table[given] = roles[role]
        words += [f"--{role}={given}"]
    return pd.DataFrame(table), response, words


def quickly(spec):
    """With few and small trees."""
    small = [entry.model_dump(exclude_defaults=True) for entry in spec.candidates]
    small = [entry | {"rounds": 5} if "trees" in entry else entry for entry in small]
    cv = spec.cv.model_dump(exclude_defaults=True) | {"folds": 2, "repeats": 1}
    return spec.load(spec.model_dump() | {"candidates": small, "assess": False, "cv": cv})


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(60))
def test_tables_of_mixed_shapes_and_spellings(seed):
    table, response, words = a_job(seed)
    spec = first_specs.start(table, *words, response=response)
    assert prepare(spec, None).rows.used > len(table) / 2
    if seed < 36:
        assert pd.notna(fit(quickly(spec)).predict("data.csv")).all()


@pytest.mark.parametrize(("columns", "curves"), [(150, True), (200, False), (1_500, False)])
def test_wide_tables(columns, curves):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(60, columns)).round(2)).add_prefix("a_long_name_of_a_gene_")
    spec = first_specs.start(pd.concat([table, pd.DataFrame({"same": 1, "y": rng.normal(size=60)})], axis=1))
    assert ("curves" in spec.candidates[0].model_extra) == curves
    assert sum("trees" in entry.model_extra for entry in spec.candidates) == 2
    assert len(prepare(spec, None).complete.columns) == columns


def fill(url):
    rng = np.random.default_rng(0)
    engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool)
    pd.DataFrame({"x": rng.normal(size=30), "y": rng.normal(size=30)}).to_sql("things", engine, index=False)


def from_database(url):
    words = ["--query", "SELECT * FROM things", "--response", "y", "--out", "specs/job.yaml", "--force"]
    return first_specs.run_init(url, *words)


def test_a_relative_sqlite_url_is_found_from_the_spec_s_folder():
    fill("sqlite:///things.db")
    assert prepare(from_database("sqlite:///things.db"), None).rows.used == 30


def test_a_database_s_user_stays_in_the_spec_and_its_password_does_not(monkeypatch):
    if (programs := postgres_server.binaries()) is None:
        pytest.skip("PostgreSQL's server is not installed.")
    with postgres_server.running(programs) as url:
        fill(url)
        password = sa.make_url(url).password
        without = url.replace(f":{password}", "")
        assert from_database(f"{url}?sslmode=disable").data.source == f"{without}?sslmode=disable"
        monkeypatch.setenv("WAREHOUSE_URL", url)
        named = from_database(url)
        assert (named.data.source, named.data.connection_env) == (None, "WAREHOUSE_URL")
        assert prepare(named, None).rows.used == 30
        monkeypatch.setenv("PGPASSWORD", password)
        assert prepare(from_database(without), None).rows.used == 30
