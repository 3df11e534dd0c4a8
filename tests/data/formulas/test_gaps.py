"""`incomplete: fill` and `rare_labels`, learned from each fit's own training rows."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jobs import codes, message, run, scored, spec_of, table
from pytest import approx

from prefect_parsimony import DataError, Spec, fit, load_model
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.irregular import irregular_folds
from prefect_parsimony.selection.procedure import prepare

FILL = {"incomplete": "fill"}
BOTH = FILL | {"rare_labels": 5}


def with_gaps():
    """x and w have the same gaps."""
    frame = table().assign(w=lambda d: d.v)
    steps = {"x": 7, "w": 7, "g": 11, "z": 9, "size": 8}
    return frame.assign(**{name: frame[name].mask(frame.t % step == 0) for name, step in steps.items()})


def told(model, frame):
    """The predictions, and the keys of what the user is told of them."""
    found = model.apply(frame)
    return found.values.tolist(), {finding.key for finding in found.findings}


# R fills each training set and its test rows by the training medians, adds a term x_na = is.na(x) for each filled
# number, and makes "none" of a missing label. factor(size) and I(x > 0) get a level for their gaps.
@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("x + g", (7, -194.4697, 1.6276944)),
        ("0 + x", (3, -410.05203, 57.133581)),
        ("log(size)", (4, -230.30841, 2.9051116)),
        ("poly(x, 2)", (5, -196.25232, 1.620737)),
        ("ns(x, 3)", (6, -196.11319, 1.6557695)),
        ("x + I(x^2)", (5, -196.25232, 1.620737)),
        ("x * z", (7, -186.07249, 1.4201994)),
        ("x:v", (4, -230.27021, 2.8608451)),
        ("x * g", (10, -190.96156, 1.6204385)),
        ("I(x / size)", (5, -214.18074, 2.2415052)),
        ("x + w", (5, -196.21825, 1.6481621)),
        ("factor(size)", (11, -221.96583, 3.074334)),
        ("I(x > 0)", (4, -202.33796, 1.8009089)),
        ("ifelse(v > 0, x, 0)", (4, -217.88142, 2.3038012)),
    ],
)
def test_filling_matches_r(right, expected):
    found = scored(with_gaps(), f"y ~ {right}", data=FILL)
    assert (found.k, found.loglik, found.cv.mean) == approx(expected, rel=1e-6)


# R: k <- table(train$size); size <- ifelse(size %in% names(k)[k >= fewest], size, "other"), in each fold
@pytest.mark.parametrize(("fewest", "expected"), [(11, (11, -187.71189, 1.6292532)), (13, (9, -189.0975, 1.6256814))])
def test_pooling_matches_r(fewest, expected):
    found = scored(table(), "y ~ x + size", data={"categorical": ["size"], "rare_labels": fewest})
    assert (found.k, found.loglik, found.cv.mean) == approx(expected, rel=1e-6)


def test_a_table_without_gaps_or_rare_labels_gives_the_same_record_and_identity():
    plain, both = (run(table(), "hit ~ x * g + poly(z, 2)", "hit ~ x", data=data) for data in ({}, BOTH))
    assert both.candidates == plain.candidates
    assert both.findings == plain.findings


def test_flags_and_made_up_levels_come_last_and_are_named():
    frame = with_gaps().assign(h=lambda d: d.h.mask(d.t < 4, "a"))
    model = fit(spec_of("y ~ poly(x, 2) + g + h + z * v", data=BOTH), frame)
    assert list(model.document.coefficients) == [
        *("(Intercept)", "poly(x, 2)[1]", "poly(x, 2)[2]", "is.na(x)", "g[b]", "g[c]", "g[(missing)]"),
        *("h[q]", "h[(other)]", "z", "is.na(z)", "v", "z:v"),
    ]
    assert "aliased" not in codes(model.record)
    assert "x 17, z 13, g 10" in message(model.record, "filled")
    assert "h 1" in message(model.record, "filled")


def test_an_infinite_number_is_a_gap():
    infinite = with_gaps().assign(x=lambda d: d.x.fillna(np.inf))
    assert scored(infinite, "y ~ x", data=FILL) == scored(with_gaps(), "y ~ x", data=FILL)


def test_the_response_is_never_filled_and_the_log_of_zero_is_no_gap():
    record = run(with_gaps().assign(y=lambda d: d.y.mask(d.t > 117)), "y ~ x + log(t - 1)", data=FILL)
    assert [(lost.column, lost.count) for lost in record.rows.lost] == [("y", 3), ("log(t - 1)", 1)]


def test_a_lag_is_filled_at_a_gap_in_time_and_not_at_the_start():
    frame = table()[lambda d: d.t % 10 != 0]
    record = run(frame, "y ~ lag(x, 1)", data=FILL | {"time": "t"})
    by_hand = frame.assign(before=table().x.shift().mask(lambda x: x.index % 10 == 0))[1:]
    assert [(lost.cause, lost.count) for lost in record.rows.lost] == [("lag_start", 1)]
    assert record.candidates[0].loglik == approx(scored(by_hand, "y ~ before", data=FILL).loglik)


@pytest.mark.parametrize(("response", "family"), [("hit", "binomial"), ("count", "poisson")])
def test_a_flag_or_a_made_up_level_that_would_separate_is_left_out(response, family):
    frame = table().assign(count=lambda d: d["count"] * d.hit)
    one, two, three = frame.index[frame.hit == 0][:3]
    gappy = frame.assign(x=frame.x.drop(one), g=frame.g.drop(two), h=frame.h.mask(frame.index == three, "odd"))
    by_hand = gappy.fillna({"x": gappy.x.median(), "g": gappy.g.mode()[0]}).replace("odd", gappy.h.mode()[0])
    entry = {"formula": f"{response} ~ x + g + h", "family": family}
    for data in (BOTH, FILL | {"rare_labels": 2}):
        record, expected = run(gappy, entry, data=data), run(by_hand, entry).candidates[0]
        assert (record.candidates[0].k, record.candidates[0].loglik) == (expected.k, approx(expected.loglik))
        assert "In x, g, h, the gaps" in message(record, "filled")
        assert "separated-fold" not in codes(record)


@pytest.mark.parametrize(("first", "second"), [("x", "w"), ("x", "h"), ("g", "h"), ("g", "w")])
def test_gaps_that_differ_in_one_row_do_not_separate_a_model_that_has_both(first, second):
    shared, frame = table().t % 5 == 0, table().assign(w=lambda d: d.v)
    frame = frame.assign(**{first: frame[first].mask(shared | (frame.t == 1)), second: frame[second].mask(shared)})
    typical = frame.h.mode()[0] if second == "h" else frame.w.median()
    formula = f"hit ~ {first} + {second}"
    model, expected = fit(spec_of(formula, data=FILL), frame), run(frame.fillna({second: typical}), formula, data=FILL)
    assert model.record.candidates[0].loglik == approx(expected.candidates[0].loglik)
    assert f"In {second}, the gaps" in message(model.record, "filled")
    assert (
        model.document.model().fit(prepare(Spec.load(model.record.spec), frame).sample).df == expected.candidates[0].k
    )
    assert run(frame, f"y ~ {first} + {second}", data=FILL).candidates[0].k == expected.candidates[0].k + 2


def test_a_row_that_lacks_everything_is_scored():
    model = fit(spec_of("y ~ x + g", data=BOTH), with_gaps())
    new = pd.DataFrame({"x": [None, 1, None, 1, None], "g": [None, "a", None, "b", None]})
    assert model.predict(new).tolist() == approx(model.predict(new.assign(row=range(5))).tolist())
    lagging = fit(spec_of("y ~ lag(x, 1)", data=FILL | {"time": "t"}), with_gaps())
    assert lagging.predict(with_gaps().assign(t=lambda d: d.t.mask(d.t == 50))).notna().all()


@pytest.mark.parametrize(
    "entry",
    [
        {"formula": "hit ~ x + z + (1 | site)", "family": "binomial"},
        {"formula": "count ~ x + z", "family": "poisson", "zero": "~ v"},
    ],
)
def test_several_columns_with_gaps_beside_another_part_of_the_model(entry):
    frame = table().assign(
        x=lambda d: d.x.mask(d.t % 5 == 0), z=lambda d: d.z.mask(d.t % 4 == 0), site=lambda d: d.t // 6
    )
    assert run(frame, entry, data=FILL).candidates[0].k == 5 + (2 if "zero" in entry else 1)


def test_a_single_gap_has_its_flag_where_nothing_can_separate():
    assert scored(table().assign(x=lambda d: d.x.drop(3)), "y ~ x", data=FILL).k == 4


def test_a_column_that_is_all_gaps_or_all_rare_costs_no_model():
    frame = table().assign(
        empty=np.nan, lone=lambda d: d.z.where(d.t == 1), many=lambda d: "n" + (d.t // 2).astype(str)
    )
    for response in ("y", "hit"):
        record = run(frame, f"{response} ~ x + empty + lone + many", f"{response} ~ x", data=BOTH)
        assert [each.status for each in record.candidates] == ["ranked", "ranked"]


TERMS = ["x", "w", "twin", "z", "g", "few", "once", "x:v", "x:g", "size", "log(size)", "I(x / size)", "I(x > 0)"]
TERMS += ["poly(z, 2)", "ns(x, 2)", "few:v", "log(z + x + 7)", "cut(v, 9)", "I(v * (g == 'a'))", "size:v", "sparse"]
SCHEMES = [
    {"cv": {"folds": 4, "repeats": 2}},
    {"cv": {"folds": 3}, "data": {"time": "t"}},
    {"cv": {"folds": 3, "repeats": 1}, "weights": "t"},
    {"cv": {"scheme": "loo"}},
]
KINDS = [
    ("y", {}),
    ("y", {}),
    ("hit", {}),
    ("count", {"family": "poisson"}),
    ("y", {"penalty": "ridge", "lambda": 0.1}),
]


@given(
    st.integers(0, 10_000),
    st.lists(st.sampled_from(TERMS), min_size=1, max_size=5, unique=True),
    st.sampled_from(SCHEMES),
    st.sampled_from(KINDS),
    st.sampled_from([None, 3, 6]),
)
@settings(max_examples=30)
def test_the_fast_paths_equal_refitting(seed, terms, keys, kind, fewest):
    generator, frame = np.random.default_rng(seed), with_gaps()[:70]
    chance = generator.random((4, len(frame)))
    frame = frame.assign(
        twin=frame.v.pow(2).mask(frame.x.isna() | (frame.t == 1 + seed % 70)),
        once=frame.v.pow(3).mask(chance[0] < 0.03),
        sparse=frame.g.mask(chance[1] < 0.5).mask(chance[2] < 0.45, "d"),
        few=generator.choice(np.array([*"abcde", None]), len(frame), p=[0.4, 0.4, 0.08, 0.04, 0.04, 0.04]),
    )
    data = FILL | {"rare_labels": fewest} | keys.get("data", {})
    entry = {"formula": f"{kind[0]} ~ {' + '.join(terms)}"} | kind[1]
    study = prepare(Spec.load(spec_of(entry, **keys | {"data": data})), frame)
    pool = study.searches[0].explore(study.evaluator)
    plain = refitting.out_of_fold(pool.model(0), study.sample, study.folds)
    expected = study.loss.by_fold(study.folds, study.sample, plain.predicted)
    if not plain.separated:
        np.testing.assert_allclose(study.evaluator.fold_losses(pool).folds[0], expected, rtol=1e-4, atol=1e-7)
    assert np.isfinite(expected).all()


def test_a_flag_that_only_the_training_rows_alias_is_scored_with_their_median():
    frame = with_gaps().assign(w=lambda d: d.w.mask(d.t == 1))
    study = prepare(Spec.load(spec_of("y ~ x + w", data=FILL)), frame)
    pool = study.searches[0].pool
    plain = refitting.out_of_fold(pool.model(0), study.sample, study.folds).predicted
    expected = study.loss.by_fold(study.folds, study.sample, plain)
    np.testing.assert_allclose(study.evaluator.fold_losses(pool).folds[0], expected, rtol=1e-9)


@pytest.mark.parametrize("response", ["y", "hit"])
def test_filled_main_effects_force_no_fold_to_be_refitted(response):
    frame = with_gaps().assign(h=lambda d: d.h.mask(d.t % 6 == 0, "n" + d.t.astype(str)))
    study = prepare(Spec.load(spec_of(f"{response} ~ x + poly(z, 2) + log(size) + g + h + v", data=BOTH)), frame)
    assert not irregular_folds(study.searches[0].pool.whole.blocks, study.sample, study.folds).any()


@pytest.mark.parametrize(
    "entry",
    [
        {"formula": "hit ~ x + log(size) + g + h + v"},
        {"formula": "y ~ s(x, k = 4) + log(size) + g + h + v"},
        {"formula": "y ~ x + log(size) + g + h + v", "penalty": "lasso", "lambda": 0.01},
        {"formula": "y ~ x + log(size) + g + h + v", "estimator": "Ridge"},
        {"formula": "y ~ x + log(size) + g + h + v", "search": "subsets", "keep": ["x", "log(size)", "g", "h", "v"]},
    ],
)
def test_every_engine_scores_every_row_also_from_its_files(entry, tmp_path):
    model = fit(spec_of(entry, data=BOTH), with_gaps())
    model.save(tmp_path)
    odd = pd.DataFrame({"x": [np.inf, None], "size": [0, None], "g": ["new", None], "h": [None, "new"], "v": [None, 0]})
    new = pd.concat([with_gaps()[list(odd)], odd], ignore_index=True)
    values, keys = told(load_model(tmp_path), new)
    assert np.isfinite(values).all()
    assert values == approx(told(model, new)[0])
    assert keys == {"filled.new-gaps", "filled.new-label-alone", "filled.not-finite"}
    assert told(model, with_gaps())[1] == set()


def test_a_gap_that_training_never_had_is_scored_as_typical_and_the_user_is_told():
    frame = table()
    model = fit(spec_of("y ~ x + g", data=BOTH), frame)
    typical = model.predict(frame.assign(x=frame.x.median())).mean()
    with pytest.warns(UserWarning, match="no effect of a gap.* x 2, g 2"):
        found = model.predict(pd.DataFrame({"x": [None, None], "g": [None, None], "row": [1, 2]}))
    assert found.tolist() == approx([typical, typical])


def test_a_new_label_joins_the_rare_ones_and_only_it_is_reported():
    frame = table().assign(g=lambda d: d.g.mask(d.t < 3, "rare").mask(d.t.isin([3, 4]), "scarce"))
    model = fit(spec_of("y ~ g", data={"rare_labels": 5}), frame)
    assert told(model, pd.DataFrame({"g": ["rare", "SCARCE"]})) == (approx([frame.y[:4].mean()] * 2), set())
    assert told(model, pd.DataFrame({"g": ["new"]})) == (approx([frame.y[:4].mean()]), {"filled.new-label"})
    assert np.isnan(told(model, pd.DataFrame({"g": [None], "row": [1]}))[0]).all()
    assert "unseen-level" not in codes(model.record)


def test_filling_scores_a_test_for_gaps_that_was_never_true():
    model = fit(spec_of("y ~ z + is.na(x)", data=FILL), table())
    assert told(model, table().assign(x=np.nan)) == (approx(told(model, table())[0]), {"filled.new-label-alone"})


def test_filling_alone_still_refuses_a_new_label():
    with pytest.raises(DataError, match="never saw 'new'"):
        fit(spec_of("y ~ g", data=FILL), with_gaps()).predict(pd.DataFrame({"g": ["new"]}))


def test_the_assessment_and_a_holdout_allow_for_gaps():
    model = fit(spec_of("y ~ x", "y ~ poly(x, 2)", data=BOTH, assess=True, holdout=0.3), with_gaps())
    assert model.record.rows.used + model.record.rows.held_out == 120
    assert model.document.ranges["x"] == approx((with_gaps().x.min(), with_gaps().x.max()))
    json.dumps(model.record.model_dump(), allow_nan=False, default=str)
