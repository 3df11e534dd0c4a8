"""Paired gaps, the confidence set, padded candidates and averaging."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from worlds import codes, listed, world

from prefect_parsimony import select

FORMULAS = ["y ~ a", "y ~ a + b", "y ~ a + b + c"]


@pytest.fixture(scope="module")
def frame():
    return world(400, seed=1).assign(fold=np.arange(400) % 5)


@pytest.fixture(scope="module")
def record(frame):
    return select(listed(*FORMULAS, cv={"column": "fold"}, assess=True), frame)


def test_a_gap_is_paired_fold_by_fold(frame, record):
    def errors(formula):
        splits = [(frame[frame.fold != fold], frame[frame.fold == fold]) for fold in range(5)]
        return np.array(
            [((test.y - smf.ols(formula, train).fit().predict(test)) ** 2).mean() for train, test in splits]
        )

    gaps = errors("y ~ a") - errors(record.steps.one_se.leader)
    assert dict(record.candidate("y ~ a").gap) == pytest.approx({"mean": gaps.mean(), "se": gaps.std(ddof=1) / 5**0.5})


def test_the_confidence_set_drops_only_the_model_that_lacks_a_real_effect(record):
    assert record.confidence_set.members == FORMULAS[1:]
    assert record.confidence_set.p_values[record.steps.one_se.leader] == 1


def test_one_model_written_twice_stays_in_the_set_twice(frame):
    record = select(listed("y ~ a", "y ~ a + b", "y ~ scale(a) + I(2 * b)", assess=True), frame)
    assert record.confidence_set.members == ["y ~ a + b", "y ~ scale(a) + I(2 * b)"]


@pytest.mark.parametrize(("data", "unit"), [({"group": "site"}, "groups"), ({"time": "t"}, "time")])
def test_dependent_rows_are_resampled_together(frame, data, unit):
    record = select(listed(*FORMULAS, data=data, assess=True), frame)
    assert record.confidence_set.unit == record.stability.unit == unit
    assert "y ~ a" not in record.confidence_set.members


def test_a_candidate_in_the_band_by_a_useless_term_is_flagged(record):
    assert record.candidate("y ~ a + b + c").in_delta_band
    assert [each.padding_of for each in record.candidates] == [None, None, "y ~ a + b"]
    assert "useless-term" in codes(record)


def test_averaged_coefficients_count_an_absent_term_as_zero(frame, record):
    fits = [smf.ols(formula, frame).fit() for formula in FORMULAS[1:]]
    weights = np.exp(-(np.array([fit.aic for fit in fits]) - fits[0].aic) / 2)
    expected = (fits[0].params * weights[0]).add(fits[1].params * weights[1], fill_value=0) / weights.sum()
    averaged = {each.term.strip("()"): each.estimate for each in record.averaging.coefficients}
    assert averaged == pytest.approx(expected.to_dict())
    assert record.averaging.gain.mean == pytest.approx(record.estimate.mean - record.averaging.estimate.mean)


def test_polynomials_of_different_degrees_share_their_columns(frame):
    record = select(listed("y ~ b + poly(a, 1)", "y ~ b + poly(a, 2)", "y ~ b + poly(a, 3)", assess=True), frame)
    averaged = {each.term: each.estimate for each in record.averaging.coefficients}
    linear = next(each for each in record.model.coefficients if each.term.endswith("[1]"))
    assert len(averaged) == 5
    assert averaged[linear.term] == pytest.approx(linear.estimate, rel=0.01)
    assert not select(listed("y ~ b + a", "y ~ b + poly(a, 2)", assess=True), frame).averaging.coefficients
