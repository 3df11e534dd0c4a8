"""Why a row got its prediction: the parts add up, and are the Shapley values that they claim to be."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from jobs import spec_of, table, with_classes
from scipy import special
from scoring_jobs import Job, customers

from prefect_parsimony import DataError, SpecError, fit, load_model
from prefect_parsimony.cli import main

ROWS = with_classes(table(240))
ROWS = ROWS.assign(site=[f"s{row % 12}" for row in range(240)], zeros=ROWS["count"] * (ROWS.v < 0.5))
NEW = ROWS[:40]
FEW = {"rounds": 15}
LINKS = {"identity": lambda mean: mean, "log": np.log, "logit": special.logit, "inverse": np.reciprocal}


def averaged(formula, **keys):
    others = [
        {"name": kind, "formula": formula, "trees": kind, "role": "benchmark"} | FEW for kind in ("boosted", "forest")
    ]
    own = {"name": "line", "formula": formula, "role": "benchmark"} | keys
    return [own, *others, {"average": ["line", "boosted", "forest"]}]


def model_of(*candidates, data=ROWS, **keys):
    return fit(spec_of(*candidates, **keys), data=data)


@pytest.mark.parametrize(
    ("candidates", "keys", "link"),
    [
        (["y ~ s(x) + z * g + I(x * v)"], {}, "identity"),
        (["y ~ 0 + g + x:z:h"], {}, "identity"),
        ([{"formula": "amount ~ x + g", "family": "lognormal"}], {}, "log"),
        ([{"formula": "amount ~ x + g", "family": "gamma", "link": "inverse"}], {}, "inverse"),
        ([{"formula": "count ~ x + g", "family": "poisson"}], {"exposure": "size"}, "log"),
        ([{"formula": "zeros ~ x + g", "family": "poisson", "zero": "~ v + x"}], {}, "log"),
        ([{"formula": "hit ~ x + z + g", "penalty": "lasso", "lambda": 0.03}], {}, "logit"),
        (["hit ~ x + (1 | site) + (1 | g)"], {}, "logit"),
        ([{"formula": "hit ~ x + z + g", "trees": "forest"} | FEW], {}, "logit"),
        ([{"formula": "count ~ x + g", "trees": "boosted"} | FEW], {"exposure": "size"}, "log"),
        ([{"formula": "y ~ x + z + g", "estimator": "DecisionTreeRegressor"}], {}, "identity"),
        (averaged("hit ~ x + z + g"), {}, "logit"),
        (averaged("amount ~ x + z + g", family="gamma"), {}, "identity"),
    ],
)
def test_they_add_up_on_the_scale_of_the_link(candidates, keys, link):
    model = model_of(*candidates, **keys)
    parts = model.contributions(NEW)
    assert parts.sum(axis=1).to_numpy() == pytest.approx(LINKS[link](model.predict(NEW).to_numpy()), abs=1e-9)
    assert np.ptp(parts.baseline) < 1e-9 < np.ptp(parts.x)


@pytest.mark.parametrize(
    "entry",
    [
        {},
        {"family": "ordinal"},
        {"trees": "boosted"} | FEW,
        {"trees": "forest"} | FEW,
        {"estimator": "LogisticRegression"},
    ],
)
def test_those_of_a_class_add_up_to_its_log_odds(entry):
    model = model_of({"formula": "grade ~ x + z + g"} | entry, order=["poor", "fair", "good", "best"])
    shares = model.predict_frame(NEW).filter(like="p_")
    likeliest, best = model.contributions(NEW), model.contributions(NEW, label="best")
    assert likeliest.sum(axis=1).to_numpy() == pytest.approx(special.logit(shares.max(axis=1)))
    assert best.sum(axis=1).to_numpy() == pytest.approx(special.logit(shares.p_best))
    assert np.ptp(best.baseline) < 1e-9
    assert best.x.corr(NEW.x) > 0.6
    with pytest.raises(SpecError, match="no class 'bets'"):
        model.contributions(NEW, label="bets")


def test_a_line_counts_from_its_training_mean():
    parts = model_of("y ~ x + z").contributions(NEW)
    slopes = np.linalg.lstsq(np.column_stack([np.ones(240), ROWS.x, ROWS.z]), ROWS.y)[0]
    assert list(parts) == ["baseline", "x", "z"]
    assert parts.baseline.iloc[0] == pytest.approx(ROWS.y.mean())
    assert parts.x.to_numpy() == pytest.approx(slopes[1] * (NEW.x - ROWS.x.mean()))


def test_an_interaction_is_shared_whatever_the_origin_and_the_reference():
    rows = ROWS.assign(y=ROWS.y + ROWS.x * ROWS.z + ROWS.x * (ROWS.g == "a"))
    moved = rows.assign(x=rows.x + 2000, g=rows.g.replace("a", "zz"))
    own, other = (model_of("y ~ x * z + x * g", data=each).contributions(each) for each in (rows, moved))
    assert other.to_numpy() == pytest.approx(own.to_numpy(), abs=1e-7)
    assert own.mean().drop("baseline").to_numpy() == pytest.approx(0, abs=1e-9)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_cap_shrinks_all_of_the_parts():
    far = NEW.assign(x=NEW.x + 50)
    free, capped = (model_of("y ~ x + z", cap_predictions=cap) for cap in (False, True))
    parts, whole = capped.contributions(far), free.contributions(far)
    assert parts.sum(axis=1).to_numpy() == pytest.approx(capped.predict(far).to_numpy())
    assert (parts.x / parts.z).to_numpy() == pytest.approx((whole.x / whole.z).to_numpy())


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_each_segment_explains_its_own_rows():
    rows = ROWS.assign(y=np.where(ROWS.h == "p", 3 * ROWS.x, 3 * ROWS.z) + ROWS.v)
    model, new = model_of("y ~ x", "y ~ z", data=rows, by="h"), NEW.assign(h=["other", *NEW.h[1:]])
    parts, reasons = model.contributions(new), model.predict_frame(new, reasons=1)
    assert parts.iloc[0].isna().all()
    assert parts[1:].sum(axis=1).to_numpy() == pytest.approx(reasons.prediction[1:].to_numpy())
    assert list(reasons.reason_1[1:]) == list(new.h[1:].map({"p": "x", "q": "z"}))


def test_the_reasons_for_an_event_are_what_raises_it(tmp_path):
    model_of("hit ~ x + z + g").save(tmp_path / "model")
    model, new = load_model(tmp_path / "model"), NEW.assign(z=NEW.z.mask(NEW.t == 1))
    parts, named = model.contributions(new).drop(columns="baseline"), model.predict_frame(new, reasons=4)
    for row in new.index:
        raising = parts.loc[row][parts.loc[row] > 0].sort_values(ascending=False)
        assert list(named.filter(like="reason_").loc[row].dropna()) == list(raising.index)
    assert model.contributions(new[:0]).shape == (0, 4)
    with pytest.raises(SpecError, match="reasons: expected how many"):
        model.predict_frame(new, reasons=-1)


def test_a_forecast_has_none():
    spec = spec_of("y ~ lag(y, 1)") | {"data": {"time": "t"}, "horizon": 2, "cv": {"folds": 3}}
    model = fit(spec, data=ROWS[["t", "y"]])
    with pytest.raises(DataError, match="no reasons of its own"):
        model.contributions(pd.DataFrame({"t": [241]}))


def test_trees_of_format_2_estimate_their_cover():
    folder = Path(__file__).parents[2] / "fixtures" / "format-2"
    model = load_model(folder / "runs" / "averaged")
    data = folder / Path(model.record.spec["data"]["source"]).name
    parts = model.contributions(data)
    assert parts.sum(axis=1).to_numpy() == pytest.approx(model.predict(data).to_numpy(), nan_ok=True)
    assert abs(parts["size"].mean()) < 0.05 * parts["size"].std()


@pytest.mark.parametrize("destination", ["scores.parquet", "sqlite:///scores.db"])
def test_the_command_and_the_scoring_flow_give_the_same_reasons(tmp_path, destination):
    job, new = Job.fitted(tmp_path).to(destination, reasons=2), customers(seed=3).drop(columns="y")
    job.score(new)
    new.to_csv(data := tmp_path / "new.csv", index=False)
    out = tmp_path / "out.csv"
    assert main(["predict", str(job.history.place.path), str(data), "--reasons", "2", "--out", str(out)]) == 0
    wanted = job.model.predict_frame(new, reasons=2).filter(like="reason_").fillna("").to_numpy().tolist()
    for written in (job.scores(), pd.read_csv(out)):
        assert written[["reason_1", "reason_2"]].fillna("").to_numpy().tolist() == wanted
