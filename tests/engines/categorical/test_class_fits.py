"""Multinomial and ordinal fits, against statsmodels and against their own plain twins."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from jobs import codes, message, run, spec_of, table, with_classes
from pytest import approx
from scipy import optimize
from statsmodels.discrete.discrete_model import MNLogit
from statsmodels.miscmodels.ordinal_model import OrderedModel

from prefect_parsimony import Spec, SpecError, compare, fit
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.categorical import newton
from prefect_parsimony.engines.categorical.families import FAMILIES
from prefect_parsimony.selection.procedure import prepare

GRADES = ["poor", "fair", "good", "best"]
BOTH = pytest.mark.parametrize("family", FAMILIES)


def rows(n=300):
    return with_classes(table(n))


def job(family, right="x + z", **keys):
    return spec_of({"formula": f"grade ~ {right}", "family": family}, order=GRADES, **keys)


def lined_up(family, frame, right="x + z", **keys):
    study = prepare(Spec.load(job(family, right, **keys)), frame)
    return study, study.searches[0].guess().model(0)


def theirs(family, frame, columns=("x", "z"), **options):
    grade = frame.grade.astype(pd.CategoricalDtype(GRADES, ordered=True))
    if family == "ordinal":
        return OrderedModel(grade, frame[list(columns)], distr="logit").fit(disp=False, **options)
    return MNLogit(grade, frame.assign(const=1.0)[["const", *columns]]).fit(disp=False, **options)


def likelihood(family, frame):
    y, columns = frame.grade.map(GRADES.index).to_numpy(), np.array([np.ones(len(frame)), frame.x, frame.z])
    return FAMILIES[family](columns, y, frame["size"].to_numpy(), len(GRADES))


@BOTH
def test_the_derivatives_are_those_of_the_likelihood(family):
    own = likelihood(family, rows(60))
    at = own.start() + 0.1 * np.sin(np.arange(own.size))
    point = own.at(at)
    gradient = optimize.approx_fprime(at, lambda each: -own.at(each).deviance / 2)
    assert own.gradient(point) == approx(gradient, abs=1e-4)
    assert own.scores(point).sum(axis=1) == approx(gradient, abs=1e-4)
    assert own.gradients(at[None], own.weights[None])[0] == approx(gradient, abs=1e-4)
    assert own.information(point) == approx(-optimize.approx_fprime(at, lambda b: own.gradient(own.at(b))), abs=1e-4)
    assert own.margin_matrix() @ at == approx(own.margins(at))


def test_coefficients_are_named_by_class_and_in_the_columns_units():
    frame = rows().assign(x=lambda each: each.x + 50)
    found = {each.term: each for each in fit(job("multinomial"), frame).record.model.coefficients}
    assert list(found) == [f"{label}: {term}" for label in GRADES[1:] for term in ("(Intercept)", "x", "z")]
    expected = theirs("multinomial", frame).params.to_numpy().T.ravel()
    assert [each.estimate for each in found.values()] == approx(expected, rel=1e-5)
    assert found["best: x"].standardised == approx(found["best: x"].estimate * frame.x.std(ddof=0))
    assert found["best: (Intercept)"].standardised is None


def test_an_ordinal_model_has_thresholds_and_one_slope_for_each_column():
    frame = rows().assign(x=lambda each: each.x + 5)
    found = {each.term: each.estimate for each in fit(job("ordinal"), frame).record.model.coefficients}
    assert list(found) == ["poor|fair", "fair|good", "good|best", "x", "z"]
    result = theirs("ordinal", frame, method="newton")
    expected = [*result.model.transform_threshold_params(result.params)[1:-1], *result.params[:2]]
    assert list(found.values()) == approx(expected, rel=1e-4)


@BOTH
def test_weights_act_as_copies_of_rows_and_leave_no_criteria(family):
    frame = rows(120)
    weighted, copied = (
        fit(job(family, weights="size"), frame),
        fit(job(family), frame.loc[frame.index.repeat(frame["size"])]),
    )
    assert weighted.record.candidates[0].loglik is None
    pd.testing.assert_frame_equal(weighted.predict_frame(frame), copied.predict_frame(frame), rtol=1e-5)


@BOTH
def test_with_two_classes_it_is_the_logistic_regression(family):
    frame = table()
    own, plain = (run(frame, {"formula": "hit ~ x + g", "family": each}).candidates[0] for each in (family, "binomial"))
    assert [own.k, own.loglik, own.cv.mean] == approx([plain.k, plain.loglik, plain.cv.mean], rel=1e-6)


@pytest.mark.parametrize(
    ("entry", "keys", "text"),
    [
        ({"formula": "grade ~ x", "family": "ordinal"}, {}, "under `order`"),
        ({"formula": "grade ~ 0 + x", "family": "ordinal"}, {"order": GRADES}, "thresholds"),
        ({"formula": "grade ~ x", "estimator": "Ridge"}, {}, "Ridge is a regressor"),
        ({"formula": "size ~ x", "estimator": "LogisticRegression"}, {}, "under `order`"),
        (
            {"formula": "grade ~ x", "estimator": "LogisticRegression", "params": {"class_weight": {"bad": 2}}},
            {},
            "class_weight has bad",
        ),
    ],
)
def test_an_entry_that_does_not_suit_the_response_names_the_remedy(entry, keys, text):
    with pytest.raises(SpecError, match=text):
        run(rows(), entry, **keys)


def test_a_label_that_lacks_a_middle_class_separates_only_the_multinomial():
    frame = rows()
    frame.loc[(frame.g == "a") & (frame.grade == "fair"), "g"] = "b"
    record = run(frame, *({"formula": "grade ~ x + g", "family": each} for each in FAMILIES), order=GRADES)
    assert [(each.separated, each.status) for each in record.candidates] == [(True, "cv_only"), (False, "ranked")]
    assert "Firth's penalty" in message(record, "separation")


@BOTH
def test_a_predictor_that_fixes_the_class_is_a_separation(family):
    frame = rows().assign(grade=lambda each: np.array(GRADES)[np.searchsorted([-1, 0, 1], each.x)])
    assert "separation" in codes(run(frame, {"formula": "grade ~ x + z", "family": family}, order=GRADES), "warning")


@BOTH
def test_a_wild_value_gives_the_maximum_or_no_likelihood_to_rank(family):
    frame, logliks = rows(), []
    for wild in (1e3, 1e6, 1e9):
        frame.loc[frame.index[frame.grade == "best"][0], "x"] = wild
        study = lined_up(family, frame)[0]
        fits = study.evaluator.score(study.searches[0].guess())
        logliks.append(np.nan if fits.separated[0] else fits.loglik[0])
    assert logliks[1] == approx(logliks[0])
    assert np.isnan(logliks[2]) or logliks[2] == approx(logliks[0])


@BOTH
def test_the_linear_programme_agrees_with_the_drift(family):
    frame = rows(80)
    apart = frame.assign(z=((frame.grade == "best") & (frame.t < 30)).astype(float))
    for each, expected in ((frame, False), (apart, True)):
        own = likelihood(family, each)
        assert (newton.maximise(own).drift is not None) == expected
        assert newton.separated(newton.ClassSolution(own, own.at(own.start()), converged=False)) == expected


@BOTH
@pytest.mark.parametrize(
    "keys",
    [{"cv": {"repeats": 2}}, {"cv": {"scheme": "loo"}}, {"data": {"time": "t"}}, {"weights": "size"}],
    ids=["stratified", "loo", "time", "weights"],
)
def test_folds_together_equal_refits_even_where_a_fold_is_separated_or_lacks_a_class(family, keys):
    frame = rows(60)
    frame["rare"] = np.where(frame.groupby("grade").cumcount() == 3, "yes", "no")  # one row of each class
    frame.loc[(frame.grade == "best") & (frame.t < 40) & (frame.rare == "no"), "grade"] = "good"
    study, model = lined_up(family, frame, "x + rare", **keys)
    for need in ("mean", "log_density"):
        fast = model.out_of_fold(study.sample, study.folds, need)
        plain = refitting.out_of_fold(model, study.sample, study.folds, need)
        np.testing.assert_allclose(fast.predicted, plain.predicted, rtol=1e-4, atol=1e-6)
        assert fast.separated == plain.separated
    assert np.isfinite(fast.predicted[study.folds.assignment >= 0]).all()
    assert fast.separated or family == "ordinal"


@pytest.mark.parametrize(
    "keys",
    [
        {"family": "multinomial"},
        {"family": "ordinal"},
        {"trees": "boosted", "rounds": 5},
        {"trees": "forest", "rounds": 5},
        {"estimator": "LogisticRegression"},
    ],
    ids=lambda keys: next(iter(keys.values())),
)
def test_a_class_that_training_lacks_gets_the_share_of_half_a_row(keys):
    study = prepare(Spec.load(spec_of({"formula": "grade ~ x", **keys}, order=GRADES)), rows(120))
    model, sample = study.searches[0].guess().model(0), study.sample
    train = sample.take(sample.y != 1)
    predicted = model.fit(train).predict(sample).mean
    assert predicted[:, 1] == approx(0.5 / (len(train) + 0.5)) and predicted.sum(axis=1) == approx(1)
    assert predicted[sample.y == 3, 3].mean() > predicted[sample.y == 0, 3].mean()
    if "estimator" not in keys:
        assert model.fit(sample.take(sample.y == 2)).predict(sample).mean.argmax(axis=1).tolist() == [2] * 120


def test_gaps_that_lack_a_class_get_no_flag_and_cost_no_predictor():
    frame = rows()
    few, many = frame.index[frame.grade != "fair"][:12], frame.index[:40]
    for gaps, k in ((few, 9), (many, 12)):
        spec = job("multinomial", data={"incomplete": "fill"})
        assert fit(spec, frame.assign(x=frame.x.drop(gaps))).record.candidates[0].k == k


@BOTH
def test_intervals_come_from_the_held_out_rows_and_widen_for_copies_in_groups(family):
    frame = rows(600)
    study, model = lined_up(family, frame)
    fitted, held = model.fit(study.sample.take(slice(200))), study.sample.take(slice(200, None))
    found = {each.term: each for each in fitted.intervals(held, "rows").coefficients}
    result, term = theirs(family, frame[200:], method="newton"), "x" if family == "ordinal" else "best: x"
    estimate, se = (np.ravel(each.loc["x"])[-1] for each in (result.params, result.bse))
    assert found[term].estimate == approx(estimate, rel=1e-4)
    assert 0.999 * se < found[term].se < 1.15 * se
    copies = np.repeat(np.arange(100), 4)
    grouped = fitted.intervals(replace(held.take(copies), group=copies), "groups")
    single = fitted.intervals(held.take(slice(100)), "rows")
    assert grouped.errors == "clustered"
    assert [each.se for each in grouped.coefficients] == approx([each.se for each in single.coefficients], rel=0.25)
    assert "fair" in fitted.intervals(held.take(held.y != 1), "rows").caveat.message


def test_odds_that_are_not_proportional_are_found():
    frame = rows(600)
    record = fit(job("ordinal"), frame).record
    assert {check.code: check.state for check in record.checks}["misspecified"] == "passed"
    swapped = frame.grade.replace({"fair": "best", "best": "fair"})
    assert "not proportional" in message(fit(job("ordinal"), frame.assign(grade=swapped)).record, "misspecified")


def test_few_events_and_collinearity_are_found():
    frame = rows(120).assign(near=lambda each: each.x + each.v / 10)
    assert codes(fit(job("multinomial", "x + near + z + h"), frame).record) >= {"few-events", "collinearity"}


@pytest.mark.filterwarnings("ignore")
def test_compare_refits_statsmodels_results():
    frame = rows()
    fits = {
        "short": theirs("ordinal", frame, maxiter=10),
        "nominal": theirs("multinomial", frame),
        "sorted": MNLogit(frame.grade, frame.assign(const=1.0)[["const", "x"]]).fit(disp=False),
    }
    record = compare(fits)
    found = {each.name: [each.k, each.loglik] for each in record.candidates}
    assert found["short"] == approx([5, theirs("ordinal", frame, method="newton").llf])
    assert found["nominal"] == approx([9, fits["nominal"].llf]) and found["sorted"] == approx([6, fits["sorted"].llf])
    assert record.chosen == "short" and "short" in message(record, "refitted")
    with pytest.raises(SpecError, match="logit"):
        compare([OrderedModel(frame["size"], frame[["x"]]).fit(disp=False, maxiter=1)])
