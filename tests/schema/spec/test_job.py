"""A spec that cannot be used says which key is wrong and what would be right."""

import pytest
from jobs import spec_of

from prefect_parsimony import Spec, SpecError


def complaint(*candidates, **keys):
    with pytest.raises(SpecError) as caught:
        Spec.load(spec_of(*candidates or ["y ~ x"], **keys))
    return str(caught.value)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"gaol": "predict"}, ["'gaol'", "Did you mean 'goal'"]),
        ({"cv": {"fold": 3}}, ["cv:", "Did you mean 'folds'"]),
        ({"cv": {"loss": "rmse"}}, ["cv.loss", "'rmse'", "squared_error"]),
        ({"cv": {"folds": 1}}, ["cv.folds", "2"]),
        ({"cv": {"scheme": "time"}}, ["cv.scheme", "data.time"]),
        ({"cv": {"scheme": "group"}}, ["cv.scheme", "data.group"]),
        ({"cv": {"gap": 2}}, ["cv.gap", "data.time"]),
        ({"cv": {"column": "fold", "scheme": "loo"}}, ["cv.column", "cv.scheme"]),
        ({"rules": {"decide_by": "vote"}}, ["rules.decide_by", "paired_se"]),
        ({"rules": {"delta": float("nan")}}, ["rules.delta"]),
        ({"holdout": 20}, ["holdout", "less than 1"]),
        ({"weights": "y"}, ["weights", "already the response"]),
        ({"exposure": "a", "trials": "b"}, ["exposure", "trials"]),
        ({"name": "../elsewhere"}, ["name", "folder"]),
        ({"candidates": []}, ["candidates", "at least 1"]),
    ],
)
def test_a_wrong_key_is_named_with_the_valid_choices(keys, words):
    assert [word for word in words if word not in complaint(**keys)] == []


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"family": "gauss"}, ["candidates[0].family", "'gaussian'", "'negative_binomial'"]),
        ({"family": "poisson", "link": "logit"}, ["no logit link", "sqrt"]),
        ({"prior": 0}, ["candidates[0].prior"]),
        ({"keep": ["x"]}, ["`keep`", "`search`"]),
        ({"params": {"alpha": 1}}, ["`params`", "`estimator`"]),
        ({"estimator": "Ridge", "family": "gamma"}, ["`family`", "estimator"]),
        ({"search": "subsets", "by": "bic"}, ["`by`", "forward"]),
        ({"grid": {"d": [1]}}, ["grid.d"]),
    ],
)
def test_a_wrong_candidate_gets_one_line_about_it(keys, words):
    _, line = complaint({"formula": "y ~ x"} | keys).splitlines()
    assert [word for word in words if word not in line] == []


def test_all_mistakes_are_reported_together():
    lines = complaint(goal="guess", cv={"folds": 0}, holdout=2).splitlines()[1:]
    assert [line.partition(":")[0] for line in lines] == ["goal", "cv.folds", "holdout"]


def test_a_name_is_used_once():
    assert "'a'" in complaint({"name": "a", "formula": "y ~ x"}, {"name": "a", "formula": "y ~ z"})


@pytest.mark.parametrize("source", [None, 5, []])
def test_what_is_no_spec_at_all_is_an_error(source):
    with pytest.raises(SpecError):
        Spec.load(source)


def test_the_fingerprint_follows_the_job_and_not_the_address_or_the_look():
    def fingerprint(**keys):
        return Spec.load(spec_of("y ~ x", **keys)).fingerprint()

    assert fingerprint() == fingerprint(data={"source": "a.csv"}, report={"title": "A"}) != fingerprint(goal="explain")


def test_a_recorded_spec_loads_as_the_same_spec():
    spec = Spec.load(spec_of({"formula": "y ~ poly(x, $d) + z", "grid": {"d": [1, 2]}, "search": "both", "keep": "z"}))
    assert Spec.load(spec.for_record()) == spec
