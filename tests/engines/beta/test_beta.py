"""Beta regression beyond the conformance test: its searches, weights, bounds and refusals."""

import numpy as np
import pytest
import yaml
from jobs import message, run, spec_of, table, uniform
from scipy import optimize, special, stats

from prefect_parsimony import fit
from prefect_parsimony.cli import main


def shares(rows=240, precision=8.0):
    frame = table(rows)
    mean = special.expit(1.5 + frame.x)
    return frame.assign(y=stats.beta.ppf(uniform(13, rows), mean * precision, (1 - mean) * precision).clip(0, 1 - 1e-9))


BETA = {"formula": "y ~ x", "family": "beta"}


@pytest.mark.parametrize("search", ["subsets", "forward", "backward", "guided"])
def test_every_search_finds_the_term(search):
    record = run(shares(), BETA | {"formula": "y ~ z + x + g", "search": search}, goal="explain")
    assert record.chosen == "x"


def test_criteria_rank_it_with_other_densities():
    record = run(shares(), BETA | {"name": "beta"}, "y ~ x", goal="explain")
    assert record.chosen == "beta"
    assert record.candidate("y ~ x").delta > 50
    assert record.model.parameters["precision"] == pytest.approx(8, rel=0.25)


def test_a_weight_multiplies_the_precision():
    frame = shares(precision=3 * table(240)["size"])

    def misfit(values):
        mean, precision = special.expit(values[0] + values[1] * frame.x), np.exp(values[2]) * frame["size"]
        return -stats.beta.logpdf(frame.y, mean * precision, (1 - mean) * precision).sum()

    best = optimize.minimize(misfit, [1, 1, 1])
    record = run(frame, BETA, weights="size")
    assert record.candidates[0].loglik == pytest.approx(-best.fun)
    errors = [each.se for each in record.explanation.intervals.coefficients]
    assert errors == pytest.approx(np.sqrt(best.hess_inv.diagonal()[:2]), rel=0.2)


@pytest.mark.parametrize("family", ["beta", "quasi_binomial", "gaussian"])
def test_intervals_and_caps_stay_within_the_bounds(family):
    later = shares(1_200)[240:]
    ends = fit(spec_of(BETA | {"family": family}, cap_predictions=True), data=shares()).apply(later, 0.9).table
    assert 0 <= ends.low.min() < ends.high.max() <= 1 >= ends.prediction.max()
    assert np.mean((ends.low <= later.y) & (later.y <= ends.high)) > 0.85


def test_a_forecast_stays_within_them():
    spec = spec_of(BETA | {"formula": "y ~ lag(y, 1)"}, data={"time": "t"}, horizon=3)
    ahead = fit(spec, data=shares()[["t", "y"]]).forecast(level=0.99)
    assert 0 <= ahead.low.min() < ahead.high.max() <= 1


def test_a_holdout_gives_intervals_and_the_parts_add_up():
    model = fit(spec_of(BETA, "y ~ 1", holdout=0.4), data=(frame := shares()))
    slope = model.record.holdout.coefficients[1]
    assert slope.low < 1 < slope.high
    assert model.contributions(frame).sum(axis=1).to_numpy() == pytest.approx(special.logit(model.predict(frame)))


def test_a_share_of_one_names_the_family_that_takes_it():
    record = run(shares().assign(y=lambda frame: frame.y.mask(frame.t == 7, 1)), BETA, "y ~ z")
    assert "data row 7" in (said := message(record, "response-support"))
    assert "quasi_binomial" in said


def test_a_response_without_noise_is_never_chosen():
    record = run(shares().assign(y=lambda frame: special.expit(frame.x)), BETA | {"name": "beta"}, "y ~ z")
    assert record.candidate("beta").status == "failed"


@pytest.mark.parametrize(("digits", "family"), [(12, "beta"), (1, "quasi_binomial")])
def test_init_offers_a_family_for_shares(tmp_path, digits, family):
    shares(45)[["x", "g", "y"]].round(digits).to_csv(data := tmp_path / "data.csv", index=False)
    assert main(["init", str(data), "--response", "y", "--out", str(out := tmp_path / "job.yaml")]) == 0
    assert yaml.safe_load(out.read_text())["candidates"][0]["family"] == family
    assert (
        fit(yaml.safe_load(out.read_text()) | {"assess": False, "data": {}}, data=data).record.cv.loss
        == "squared_error"
    )
