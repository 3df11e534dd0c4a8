"""What must not matter does not change the choice or the deltas."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jobs import run, table

few = settings(max_examples=7)
jobs = st.sampled_from([("y", "gaussian"), ("hit", "binomial"), ("count", "poisson"), ("amount", "gamma")])
RIGHT_SIDES = ["`{x}`", "`{x}` + I(`{x}`^2) + `{z}`", "`{x}` * `{g}`", "ns(`{z}`, 2) + poly(`{x}`, 2)"]


def outcome(frame, job, x="x", z="z", g="g", **keys):
    response, family = job
    entries = [
        {"name": f"m{place}", "formula": f"{response} ~ {right.format(x=x, z=z, g=g)}", "family": family}
        for place, right in enumerate(RIGHT_SIDES)
    ]
    record = run(frame, *entries, **{"cv": {"folds": 3, "repeats": 1}} | keys)
    return record.chosen, record.picks, [*record.table().delta, *record.table().cv]


def assert_alike(changed, original):
    assert changed[:2] == original[:2]
    assert changed[2] == pytest.approx(original[2], rel=1e-5, abs=1e-5)


@few
@given(jobs, st.integers(-12, 12), st.sampled_from([1, -1]), st.floats(-1e3, 1e3))
def test_a_predictors_unit_and_origin(job, power, sign, origin):
    frame = table().assign(x=lambda d: (d.x + origin) * sign * 10.0**power)
    assert_alike(outcome(frame, job), outcome(table(), job))


@few
@given(
    jobs,
    st.permutations(list(table(1))),
    st.lists(
        st.text("aC_.:+~ ²年é(1$", min_size=1, max_size=6).map(str.strip).filter(bool),
        min_size=3,
        max_size=3,
        unique_by=lambda name: name.replace(" ", ""),
    ),
)
def test_the_order_and_the_names_of_the_columns(job, order, names):
    renamed = dict(zip("xzg", names, strict=True))
    assert_alike(outcome(table()[order].rename(columns=renamed), job, **renamed), outcome(table(), job))


@few
@given(st.lists(st.text("bdzQ年é_[", min_size=1, max_size=4), min_size=5, max_size=5, unique=True))
def test_the_spelling_of_labels_outcomes_and_groups(words):
    job, plain = ("hit", "binomial"), table().assign(site=lambda d: d.t % 5)
    frame = plain.assign(
        g=plain.g.map(dict(zip("abc", words, strict=False))),
        hit=plain.hit.map({1: words[3], 0: words[4]}),
        site=plain.site.map(dict(enumerate(words))),
    )
    assert_alike(outcome(frame, job, event=words[3]), outcome(plain, job))
    assert_alike(
        outcome(frame, job, event=words[3], data={"group": "site"}), outcome(plain, job, data={"group": "site"})
    )


@few
@given(jobs, st.integers(0, 999), st.sampled_from([{"cv": {"column": "fold"}}, {"data": {"time": "t"}}]))
def test_the_order_of_the_rows_once_the_folds_are_settled(job, seed, keys):
    assert_alike(outcome(table().sample(frac=1, random_state=seed), job, **keys), outcome(table(), job, **keys))


def test_the_same_spec_and_table_give_the_same_record():
    entries = [
        {"formula": "y ~ x + z + g", "search": "subsets"},
        {"formula": "y ~ x + z", "estimator": "ExtraTreeRegressor", "grid": {"max_depth": [1, 2, 3]}, "sample": 1},
    ]
    first, second = (run(table(), *entries, assess=True, holdout=0.2, cv={"folds": 3, "repeats": 1}) for _ in range(2))
    assert first.model_dump_json(exclude={"run"}) == second.model_dump_json(exclude={"run"})
