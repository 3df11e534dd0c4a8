"""Every function of a formula gives in SQL what it gives in NumPy, also outside its domain."""

import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from jobs import table
from scipy import special

from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.formulas.terms import blocks_of, expand
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.sql import functions as fn
from prefect_parsimony.data.sql.columns import SqlColumns
from prefect_parsimony.data.sql.design import SqlDesign
from prefect_parsimony.data.sql.statement import select
from prefect_parsimony.data.sql.values import Inexpressible, lookup, total
from prefect_parsimony.schema.formula.expressions import Column
from prefect_parsimony.selection.validation.rows import values_of

KINDS = {"x": "number", "n": "number", "g": "label", "on": "label", "day": "date"}
COLUMNS = SqlColumns(KINDS, (), {"g": ["a", "b", "c"], "on": ["true", "false"]})
TERMS = [
    *("log(x)", "log2(x)", "log10(x)", "log1p(x)", "exp(x)", "sqrt(x)", "abs(x)", "sin(x)", "cos(x)", "scale(x)"),
    *(
        "I(n / 2)",
        "I(x / n)",
        "I(-x^2)",
        "I(x^n)",
        "I(n^(2 * x))",
        "I(x^3)",
        "I(x^0.5)",
        "I(x^-1)",
        "I(3^x)",
        "I(x - (n - 1))",
    ),
    *("I(x %% 0.1)", "I(x %/% 0.1)", "I(n %% -3)", "I(x %% n)", "I(n %/% 2)", "I(log10(x) >= 3)", "I(log2(x) < 3)"),
    *("pmin(x / n, 5)", "pmax(log(x), -2, n)", "pmax(x, n, na.rm = TRUE)", "I(exp(-1 / x))", "I(log(x) - log(n) > 0)"),
    *("I(x > 0 & n < 2)", "I(x > 0 | !n)", "I(is.na(x) | x > 1)", "is.na(g)", "I(x != n)", "I((x > 0) == (n > 0))"),
    *("ifelse(x > 0, log(x), n)", 'ifelse(g == "A", x, NA)', 'ifelse(x > 1, "high", g)', "ifelse(x > 1, on, n > 0)"),
    *('I(x * (g != "b"))', "I(on * x)", "I(on == TRUE)", "factor(n)", 'relevel(g, "b")'),
    *("cut(x, c(-1, 0, 1, Inf))", "cut(x, 3)", "cut(x, c(-1, 0, 1), right = FALSE, include.lowest = TRUE)"),
    *("cut(x, c(-Inf, 0, 1), labels = FALSE)", "month(day)", "weekday(day)", "day", "g:on", "x:g", "x:n:on"),
    *("poly(x, 5)", "poly(x, 3, raw = TRUE)", "poly(x, n, degree = 2)", "ns(x, df = 4)", "bs(x, df = 6)", "s(x)"),
    *("bs(n, df = 7, degree = 1)", "ns(n, df = 9)", "s(log(x))", "ns(x, df = 2):bs(n, df = 3):g"),
]


def sample_of(frame):
    columns = {Column(name): frame[name] for name in KINDS}
    columns[Column("on")] = frame.on.map({True: "true", False: "false"})
    typed = {c: values_of(own.astype("category") if KINDS[c.name] == "label" else own) for c, own in columns.items()}
    return Sample(np.arange(len(frame)), np.zeros(len(frame)), typed)


def with_days(frame, first, last):
    return frame.assign(day=pd.date_range(first, last, periods=len(frame)).round("s"), on=np.arange(len(frame)) % 3 > 0)


@pytest.mark.parametrize("fills", [False, True])
def test_every_term(database, fills):
    known = with_days(table().assign(n=lambda rows: rows["size"] % 4 - 1), "2020-01-01", "2022-01-01")
    known = known.assign(x=known.x.mask(known.t % 9 == 0), g=known.g.mask(known.t % 7 == 0)) if fills else known
    xs, ns = [np.nan, np.inf, -400, -1, -0.3, 0, 1e-9, 0.3, 1, 1.7, 8, 1000], [-2, -1, 0, 1, 2, 7]
    new = with_days(pd.DataFrame(itertools.product(xs, ns), columns=["x", "n"]), "1890-01-01", "2110-01-01")
    new["g"] = np.resize(["a", "b", "c", "a", None], len(new))
    expected, written = {}, {}
    for term in TERMS:
        blocks = blocks_of(expand(f"y ~ {term}"), ["g", "on"], searched=False)
        design = Design.learn(tuple(replace(block, fills=fills) for block in blocks), True, sample_of(known))[0]
        design = replace(design, means=None)
        matrix, own = design.matrix(sample_of(new)), SqlDesign(design, COLUMNS)
        slopes = np.cos(np.arange(matrix.shape[1]))
        with np.errstate(all="ignore"):
            expected[term] = np.nan_to_num((matrix - 0.5) @ slopes, nan=np.nan, posinf=np.nan, neginf=np.nan)
        written[term] = own.linear(slopes, np.full(len(slopes), 0.5))
    database.load(new)
    found = database.run(
        select(["rows"], {f"r{at}": each for at, each in enumerate(written.values())}, database.dialect)
    )
    wrong = {
        term: new.assign(sql=own, numpy=expected[term])[differs].head(3).to_dict("records")
        for term, own in zip(TERMS, found.iloc[:, new.shape[1] :].astype(float).to_numpy().T, strict=True)
        if (differs := ~np.isclose(own, expected[term], rtol=1e-9, atol=1e-10, equal_nan=True)).any()
    }
    assert not wrong


def values(database, value, x):
    database.load(pd.DataFrame({"x": x}))
    return database.run(select(["rows"], {"found": value}, database.dialect)).found.to_numpy(float)


def test_the_normal_distribution_function(database):
    x = np.linspace(-8.9, 8.9, 200)
    np.testing.assert_allclose(values(database, fn.normal_cdf(COLUMNS.number("x")), x), special.ndtr(x), rtol=1e-10)


def test_long_sums_deep_nesting_and_long_tables_stay_within_the_limits(database):
    x = deep = fn.finite(COLUMNS.number("x"))
    for _ in range(60):
        deep = fn.sqrt(1 + deep)
    value = total(at * x for at in range(1_200)) + deep + lookup(x, np.arange(2_000) / 8)
    golden, given = (1 + 5**0.5) / 2, np.array([0, 33, 1_999])
    np.testing.assert_allclose(values(database, value, given), given * 1_199 * 600 + golden + given / 8, rtol=1e-13)


def test_what_a_database_cannot_hold_is_refused():
    x = COLUMNS.number("x")
    with pytest.raises(Inexpressible, match="cannot tell the column p_a from p_A"):
        select(["rows"], {"p_A": x, "p_a": x}, "duckdb")
    shared = [fn.exp(fn.exp(fn.exp(x * at))) for at in range(2, 2_100)]
    with pytest.raises(Inexpressible, match="columns at once"):
        select(["rows"], {"found": total(shared)}, "sqlite")
