"""Whatever the spec or the formula, the answer is a sound record or a ParsimonyError."""

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from jobs import spec_of, table

from prefect_parsimony import ParsimonyError, Record, Refused, Spec, select
from prefect_parsimony.engines.glm.keys import GlmKeys
from prefect_parsimony.schema import plugins
from prefect_parsimony.schema.spec.candidates import CandidateSpec
from prefect_parsimony.schema.spec.job import CvSpec

AWKWARD = table(60).assign(
    constant=1.0,
    patchy=lambda d: d.z.where(d.t > 3),
    rare=lambda d: np.where(d.t == 7, "once", "usual"),
    flag=lambda d: d.x > 0,
    day=pd.date_range("2024-01-01", periods=60),
    site=lambda d: d.t % 4,
)
one_of = st.sampled_from
columns = one_of(["x", "z", "size", "g", "t", "constant", "patchy", "rare", "flag", "day", "site"])
numbers = one_of(["0", "1", "2", "3", "0.5", "-1", "1e308", "pi", "'a'"])
expressions = st.recursive(
    columns,
    lambda inner: (
        st.builds("{}({})".format, one_of(["log", "exp", "sqrt", "abs", "scale", "center", "sin", "-", "!"]), inner)
        | st.builds("({} {} {})".format, inner, one_of(["+", "*", "/", "^", ">", "==", "&", "%%"]), inner | numbers)
    ),
    max_leaves=3,
)
factors = (
    columns
    | st.builds("{}({})".format, one_of(["I", "factor", "lag"]), expressions)
    | st.builds("{}({}, {})".format, one_of(["poly", "ns", "bs", "lags"]), expressions, one_of("1234"))
)
right_sides = st.recursive(
    factors,
    lambda inner: (
        st.builds("({} {} {})".format, inner, one_of(["+", "+", "*", ":", "-", "/", "%in%"]), inner)
        | st.builds("({} {})".format, inner, one_of(["- 1", "^2"]))
    ),
    max_leaves=3,
)
SIGNS = [
    "~",
    "+",
    "-",
    "*",
    ":",
    "^",
    "(",
    ")",
    ",",
    ".",
    "|",
    "=",
    "[",
    "]",
    "`",
    "'",
    "1",
    "0",
    "x",
    "g",
    "I(",
    "poly(",
    "c(",
    "%in%",
]


def assert_sound(spec, frame=AWKWARD):
    try:
        record = select(spec, data=frame)
    except Refused as refusal:
        record = refusal.record
    except ParsimonyError as error:
        assert str(error)
        return
    assert Record.model_validate_json(record.model_dump_json()) == record
    assert record.status == "refused" or record.candidate(record.chosen).status != "failed"


@settings(max_examples=100)
@given(st.lists(one_of(SIGNS) | st.text(max_size=2), max_size=8).map(" ".join))
def test_any_text_as_a_formula(text):
    assert_sound(spec_of(f"y ~ {text}", response="y"))


@settings(max_examples=40)
@given(one_of(["y", "hit"]), right_sides)
def test_any_well_formed_formula(response, right):
    assert_sound(spec_of(f"{response} ~ {right}", data={"time": "day"}, cv={"folds": 2}))


@st.composite
def jobs(draw):
    response, families = draw(
        one_of(
            [
                ("amount", ["gaussian", "lognormal", "gamma", "inverse_gaussian"]),
                ("won", ["poisson", "negative_binomial"]),
                ("hit", ["binomial"]),
            ]
        )
    )
    entries = []
    for family in draw(st.lists(one_of([*families, None]), min_size=1, max_size=2)):
        entry = {"formula": f"{response} ~ {' + '.join(draw(st.lists(columns, min_size=1, max_size=2)))}"}
        if family:
            search = draw(one_of([None, None, "subsets", "forward", "backward", "both"]))
            entries.append(entry | {"family": family, "link": draw(one_of(GlmKeys.links[family])), "search": search})
        else:
            entries.append(entry | {"estimator": draw(one_of(["Ridge", "DecisionTreeRegressor"]))})
    return spec_of(
        *entries,
        **draw(one_of([{}, {}, {"weights": "size"}, {"exposure": "size"}, {"holdout": 0.3}, {"goal": "explain"}])),
        data=draw(one_of([{}, {"time": "t"}, {"group": "site"}, {"time": "day", "group": "site"}])),
        cv={
            "folds": draw(one_of([2, 3])),
            "repeats": 1,
            "loss": draw(st.none() | one_of(list(plugins.registered("losses")))),
        },
    )


@settings(max_examples=30)
@given(jobs(), one_of([5, 12, 60]))
def test_any_mix_of_options_on_any_number_of_rows(spec, rows):
    assert_sound(spec, AWKWARD[:rows])


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | columns,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(columns, inner, max_size=2),
    max_leaves=3,
)
places = one_of(
    [(None, key) for key in Spec.model_fields if key != "assess"]
    + [("cv", key) for key in CvSpec.model_fields]
    + [("data", key) for key in ("id", "group", "time", "frequency", "categorical", "missing", "max_dropped")]
    + [("candidate", key) for key in CandidateSpec.model_fields]
)


@settings(max_examples=100)
@given(places, values)
def test_any_value_under_any_key(place, value):
    spec = spec_of("y ~ x + g", data={})
    section, key = place
    {None: spec, "candidate": spec["candidates"][0], "cv": spec["cv"], "data": spec["data"]}[section][key] = value
    assert_sound(spec)
