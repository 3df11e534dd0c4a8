"""A model's SQL on awkward rows, names and sizes. The conformance test has every engine's plain cases."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from databases import Database
from jobs import normal, spec_of, table, uniform, with_classes

from prefect_parsimony import DataError, SpecError, fit
from prefect_parsimony.data.sql import statement
from prefect_parsimony.engines.trees import sql as trees

ODD = 'it\'s "odd"; -- %s \\'
LABELS = np.array(["O'Hara", "x'); DROP TABLE rows; --", "Ünï", "北京", "back\\slash", "Twin", "twin", "7", "(other)"])


def training():
    rows = with_classes(table(300))
    return rows.assign(
        x=rows.x.mask(uniform(23, 300) < 0.1),
        g=rows.g.mask(uniform(29, 300) < 0.1).mask(rows.t < 3, "rare"),
        flag=rows.v > 0,
        code=rows.t % 4,
        unit=[f"{at * 7 % 75:03}u9" for at in rows.t],
        day=pd.Timestamp("2021-01-01") + pd.to_timedelta(rows.t * 41 % 900, "D"),
        **{ODD: LABELS[rows.t * 5 % 9]},
    )


def awkward():
    """Each odd value on an otherwise plain row."""
    plain = training().dropna().reset_index(drop=True)[:20]
    changes = {
        "x": [np.nan, np.inf, -np.inf, 0, 1e6, -1e6],
        "z": [np.nan, 0, 900, -900, -999],
        "amount": [0, -1, 1e30],
        "size": [0],
        "code": [9],
        "g": [None, "", " A\t", "B", "rare", "new", "?"],
        "h": [None, "Q"],
        "unit": [None, "new", "7u9", "014U9"],
        "day": [pd.NaT, pd.Timestamp("2024-02-29 13:45:10"), pd.Timestamp("1950-12-31")],
        ODD: [None, "TWIN", "ÜNÏ", "7.0", "o'hara", "new"],
    }
    odd = [plain.iloc[at % 20].to_dict() | {name: value} for name in changes for at, value in enumerate(changes[name])]
    return pd.concat([plain, pd.DataFrame(odd)], ignore_index=True)


FILLING = {"incomplete": "fill", "rare_labels": 5, "missing": ["-999", "?"]}
RIGHT = f"x + z + g + flag + factor(code) + log(amount) + `{ODD}` + month(day)"
MODELS = {
    "interactions": spec_of(f"y ~ {RIGHT} + x:g + ns(z, df = 3):h + g:h + day", data=FILLING, cap_predictions=True),
    "smooth": spec_of(
        {"formula": "hit ~ s(x) + s(log(amount)) + g"}, data=FILLING, costs={"false_positive": 1, "false_negative": 3}
    ),
    "exposure": spec_of(
        {"formula": "count ~ x + z + unit", "family": "poisson"},
        data=FILLING | {"rare_labels": 2},
        exposure="size",
        cap_predictions=True,
    ),
    "inverse": spec_of({"formula": "amount ~ x + z", "family": "gamma", "link": "inverse"}, data=FILLING),
    "probit": spec_of({"formula": "hit ~ poly(x, 3) + z", "link": "probit", "family": "binomial"}, data=FILLING),
    "boosted": spec_of({"formula": f"hit ~ {RIGHT} + day + x:h", "trees": "boosted", "rounds": 15}, data=FILLING),
    "forest": spec_of({"formula": f"kind ~ {RIGHT}", "trees": "forest", "rounds": 3}, data=FILLING),
    "ridge": spec_of({"formula": "kind ~ x + z + g", "estimator": "LogisticRegression"}, data=FILLING),
    "crossed": spec_of(
        {"formula": "amount ~ x + (x | unit) + (1 | g) + (1 | h:code)", "family": "lognormal"}, data=FILLING
    ),
    "groups": spec_of({"formula": "hit ~ x + (scale(amount) | fold) + (1 | unit)", "family": "binomial"}, data=FILLING),
    "segments": spec_of("grade ~ x + g", data=FILLING, by="h"),
}


@cache
def model_of(name):
    return fit(MODELS[name] | {"cv": {"folds": 2, "repeats": 1}}, training())


@pytest.mark.parametrize("name", MODELS)
def test_gaps_new_labels_and_wild_values_are_scored_as_predict_scores_them(name, database):
    assert database.agrees(model_of(name), awkward(), ODD).notna().mean() > 0.9


@cache
def strict():
    return fit(spec_of({"formula": "count ~ z + log(amount) + h", "family": "poisson"}, exposure="size"), training())


def test_a_row_that_predict_refuses_or_leaves_blank_is_null(database):
    rows = table(6).assign(
        h=["p", "new", None, "p", "p", "p"], size=[1, 1, 1, -1, np.nan, 1], amount=[1, 1, 1, 1, 1, 0]
    )
    assert database.scores(strict(), rows).prediction.isna().tolist() == [False, *[True] * 5]


@pytest.mark.parametrize("label", ["two\nlines", "__SQLGLOT__LB__"])
def test_the_layout_changes_no_label(label, connections):
    rows = table(30).assign(h=lambda rows: rows.h.replace("p", label))
    assert Database("sqlite", connections("sqlite")).agrees(fit(spec_of("y ~ h"), rows), rows).notna().all()


def test_text_among_numbers_is_no_zero_in_sqlite(connections):
    database, model = connections("sqlite"), model_of("inverse")
    database.execute("CREATE TABLE texts (x, z)")
    database.executemany("INSERT INTO texts VALUES (?, 1)", [["0.5"], [""], ["NA"], ["high"], ["1,5"]])
    found = [row[-1] for row in database.execute(model.to_sql("main.texts", dialect="sqlite"))]
    assert found[:3] == pytest.approx(model.predict({"x": [0.5, None, None], "z": [1] * 3}).tolist())
    assert found[3:] == [None, None]


@pytest.mark.parametrize("frequency", ["h", "B", "MS"])
def test_terms_of_time(frequency, database):
    rows = table().assign(day=pd.date_range("2019-12-27", periods=120, freq=frequency))
    data = {"time": "day"} | ({"frequency": "weekday"} if frequency == "B" else {})
    model = fit(spec_of("y ~ trend(day) + fourier(day, 11, K = 2)", data=data, cv={"folds": 2}), rows)
    days = [
        *pd.date_range("1969-12-24", periods=14),
        *pd.date_range("1899-12-31 06:30", "2100-03-01", periods=40).round("s"),
    ]
    assert database.agrees(model, pd.DataFrame({"day": days})).notna().all()


def test_trees_split_where_single_precision_does(database, monkeypatch):
    monkeypatch.setattr(statement, "_MANY_THRESHOLDS", 0)
    model = fit(spec_of({"formula": "y ~ z", "trees": "boosted", "rounds": 5}), table().assign(z=1e3 + normal(3) / 7))
    fitted = model.fitted
    thresholds = np.unique(fitted.ensemble.nodes.threshold[fitted.ensemble.nodes.left >= 0])
    last = trees.raw_thresholds(thresholds, fitted.coding.scaling.centre, fitted.coding.scaling.spread)
    found = database.agrees(model, pd.DataFrame({"z": np.append(last, np.nextafter(last, np.inf))})).to_numpy()
    assert (found[: len(last)] != found[len(last) :]).all()


def test_a_model_without_sql_names_one_with_it(monkeypatch):
    entries = [{"name": "line", "formula": "y ~ x"}, {"name": "flat", "formula": "y ~ 1"}]
    forest = {"name": "forest", "formula": "y ~ x", "trees": "forest", "rounds": 5}
    model = fit(spec_of(*(each | {"role": "benchmark"} for each in entries), forest), table())
    monkeypatch.setattr(trees, "MOST_LEAVES", 10)
    with pytest.raises(DataError, match=r"no SQL for forest, because its trees have \d+ leaves.*that has SQL is line,"):
        model.to_sql("rows")


def test_a_forecast_names_no_other_model_of_the_series():
    entries = [{"name": "line", "formula": "y ~ trend(t)"}, {"name": "lagged", "formula": "y ~ lag(y, 1)"}]
    others = [each | {"role": "benchmark"} for each in [*entries, {"name": "theta", "theta": True}]]
    spec = spec_of(*others, {"arima": [0, 1, 0]}, data={"time": "t"}, horizon=2, cv={"folds": 3})
    model = fit(spec, table().assign(y=lambda rows: rows.z.cumsum()))
    with pytest.raises(DataError, match=r"forecasts from earlier rows.*that has SQL is line,"):
        model.to_sql("rows")


@pytest.mark.parametrize(("name", "dialect"), [("", "sqlite"), ("a..b", "sqlite"), (None, "sqlite"), ("a", "oracle")])
def test_a_bad_table_or_dialect_is_refused(name, dialect):
    with pytest.raises(SpecError, match=r"does not name a table|is not one of"):
        strict().to_sql(name, dialect=dialect)
