"""Each red line refuses, names the culprit, and cannot be switched off."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import jobs
import numpy as np
import pytest
from jobs import codes, message, refusal, run, spec_of, table

from prefect_parsimony import Record, Refused, Spec, SpecError
from prefect_parsimony.selection.decision.confirmation import confirm
from prefect_parsimony.selection.lineup import line_up
from prefect_parsimony.selection.procedure import prepare
from prefect_parsimony.selection.work.batches import criteria_batches, cross_validate, cv_batches, score


def faulty():
    return table().assign(
        key=lambda d: d.t.clip(upper=118),
        stray=lambda d: d.z.astype(str).mask(d.t == 30, "see note"),
        patchy=lambda d: d.z.where(d.t > 13),
        name=lambda d: "person " + d.t.astype(str),
    )


@pytest.mark.parametrize(
    ("entry", "keys", "code", "words"),
    [
        ("z ~ x", {}, "same-response", ["z ~ x"]),
        ("log(count) ~ x", {}, "untransformed-response", ["log(count)", "family: lognormal"]),
        ("np.log(count) ~ x", {}, "untransformed-response", ["np.log(count)", "family: lognormal"]),
        ("I(count / size) ~ x", {}, "untransformed-response", ["I(count / size)"]),
        ("count ~ x + count", {}, "response-leak", ["count ~ x + count"]),
        ("count ~ x:poly(sqrt(count), 2)", {}, "response-leak", ["lag("]),
        ({"formula": "count ~ count", "estimator": "Ridge"}, {}, "response-leak", ["Ridge"]),
        ({"formula": "count ~ z", "family": "poisson"}, {}, "common-support", ["count ~ z", "estimator"]),
        ("count ~ poly(sixe, 2)", {}, "missing-column", ["sixe", "Did you mean size"]),
        ("count ~ z", {"weights": "absent"}, "missing-column", ["absent", "weights"]),
        ("count ~ stray", {}, "mixed-column", ["stray", "'see note'", "row 30"]),
        ("count ~ patchy", {}, "same-rows", ["13 of 120", "patchy", "max_dropped"]),
        ("count ~ z", {"data": {"id": "key"}}, "duplicate-id", ["key", "118"]),
        ("count ~ name", {}, "id-as-predictor", ["name", "data.id"]),
        ("count ~ t", {"data": {"id": "t"}}, "id-as-predictor", ["t "]),
    ],
)
def test_a_broken_red_line_refuses_and_names_the_culprit(entry, keys, code, words):
    record = refusal(faulty(), "count ~ x", entry, **keys)
    assert (record.status, record.chosen, codes(record, "refusal")) == ("refused", None, {code})
    assert [word for word in words if word not in message(record, code)] == []
    assert [check.code for check in record.checks if check.state == "broken"] == [code]


def test_a_negative_weight_is_refused():
    assert "size" in message(refusal(table().assign(size=lambda d: d.t - 2), "y ~ x", weights="size"), "negative-size")


def test_all_violations_are_reported_together():
    poisson = {"formula": "count ~ patchy", "family": "poisson"}
    entries = ["count ~ count + stray", "z ~ absent", "log(count) ~ name", poisson]
    record = refusal(faulty(), *entries, data={"id": "key"})
    assert codes(record, "refusal") == {
        *("same-rows", "same-response", "untransformed-response", "response-leak", "common-support"),
        *("missing-column", "mixed-column", "duplicate-id", "id-as-predictor"),
    }
    assert Record.model_validate_json(record.model_dump_json()) == record


def test_no_environment_variable_switches_the_red_lines_off():
    script = (
        "from jobs import *\n"
        "frame = table().assign(key=1, x=lambda d: d.x.where(d.t > 60))\n"
        "print(*sorted(codes(refusal(frame, 'y ~ x + y', 'z ~ absent', data={'id': 'key'}), 'refusal')))"
    )
    switches = {"PANDERA_VALIDATION_ENABLED": "False", "PANDERA_VALIDATION_DEPTH": "SCHEMA_ONLY"}
    done = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | switches,
        cwd=Path(jobs.__file__).parent,
        capture_output=True,
        text=True,
    )
    assert done.stdout.split() == ["duplicate-id", "missing-column", "response-leak", "same-response", "same-rows"]


@pytest.mark.parametrize("code", ["same-rows", "same-response"])
def test_a_fit_that_used_other_rows_or_values_is_refused_afterwards(code):
    spec = Spec.load(spec_of("y ~ x"))
    study = prepare(spec, table())
    lineup, sample = line_up(study), study.sample
    changed = replace(sample, rows=sample.rows + 1) if code == "same-rows" else replace(sample, y=np.log(sample.y))
    fits = [score(replace(study, sample=changed), batch) for batch in criteria_batches(study, lineup)]
    losses = [cross_validate(study, batch) for batch in cv_batches(study, lineup)]
    with pytest.raises(Refused) as caught:
        confirm(study, lineup, fits, losses)
    assert codes(caught.value.record, "refusal") == {code}


@pytest.mark.parametrize("sign", [1, -1])
def test_a_predictor_in_the_order_of_the_response_is_only_a_finding(sign):
    record = run(table().assign(echo=lambda d: sign * np.log(d.y)), "y ~ echo")
    assert "response-leak" in codes(record, "warning")


def test_labels_that_copy_a_binary_response_are_a_finding_too():
    record = run(table().assign(echo=lambda d: np.where(d.hit, "u", "w")), "hit ~ x", "hit ~ echo")
    assert "echo" in message(record, "response-leak")


def test_an_estimator_may_challenge_counts():
    ridge = {"formula": "count ~ x", "estimator": "Ridge"}
    record = run(table(), {"formula": "count ~ x", "family": "poisson"}, ridge)
    assert [found.status for found in record.candidates] == ["ranked", "cv_only"]


def test_only_a_holdout_gives_intervals():
    without, held = (run(table(), "y ~ x", "y ~ x + z", holdout=share) for share in (None, 0.3))
    assert without.holdout is None
    assert all(each.low < each.estimate < each.high for each in held.holdout.coefficients)
    assert [key for key in ('"p_value"', '"low"', '"high"') if key in without.model.model_dump_json()] == []


@pytest.mark.parametrize("keys", [{"time": "size"}, {"weights": "size"}])
def test_a_column_that_must_be_numbers_cannot_be_declared_labels(keys):
    data = {"categorical": ["size"], "time": keys.get("time")}
    with pytest.raises(SpecError, match="categorical"):
        run(table(), "y ~ x", data=data, weights=keys.get("weights"))
