"""In every kind of search a column enters as a line or as a curve, and never as both."""

import numpy as np
import pytest
from jobs import run, spec_of, table

from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.procedure import prepare


def search_of(formula, search, **keys):
    return prepare(Spec.load(spec_of({"formula": formula, "search": search, **keys})), table()).searches[0]


def subsets(formula, **keys):
    pool = search_of(formula, "subsets", **keys).guess()
    return sorted(" ".join(sorted(pool.model(member).terms)) for member in range(len(pool)))


def test_either_form_gives_an_interaction_its_main_effect():
    assert subsets("y ~ s(x) + x * z") == ["", "s(x)", "s(x) x:z z", "s(x) z", "x", "x x:z z", "x z", "z"]


def test_a_column_that_is_kept_may_bend_and_a_kept_curve_may_not_straighten():
    assert subsets("y ~ s(x) + z", keep=["x"]) == ["s(x)", "s(x) z", "x", "x z"]
    assert subsets("y ~ s(x) + z", keep=["x"], max_terms=1) == ["s(x)", "x"]
    assert subsets("y ~ s(x) + z", keep=["s(x)"]) == ["s(x)", "s(x) z"]


def test_what_excludes_a_column_excludes_its_curve():
    assert subsets("y ~ s(x) + z", exclusive=[["x", "z"]]) == ["", "s(x)", "x", "z"]


@pytest.mark.parametrize(
    "keys", [{}, {"keep": ["x"]}, {"keep": ["s(x)"]}, {"max_terms": 3}, {"exclusive": [["z", "v"]], "keep": ["x:z"]}]
)
def test_the_moves_are_the_allowed_sets_one_add_drop_or_swap_away(keys):
    space = search_of("y ~ s(x) + s(z) + x * z + v + g", "guided", **keys).space
    allowed = space.subsets()
    assert all(map(space.allows, allowed))
    for member in allowed:
        near = allowed[((allowed & ~member).sum(axis=1) <= 1) & ((member & ~allowed).sum(axis=1) <= 1)]
        assert sorted(space.moves(member, swaps=True).made(member).tolist()) == sorted(near.tolist())


@pytest.mark.parametrize("search", ["forward", "backward", "both", "guided"])
@pytest.mark.parametrize("keep", [[], ["x"]])
def test_a_search_bends_only_the_column_that_is_curved(search, keep):
    frame = table().assign(y=lambda d: d.y + np.cos(2 * d.x))
    entry = {"formula": "y ~ s(x) + s(z)", "search": search, "keep": keep, "by": None if search == "guided" else "bic"}
    record = run(frame, entry, goal="explain")
    assert set(record.chosen.split(" + ")) == {"s(x)", "z"}
    assert not any({"x", "s(x)"} <= set(candidate.name.split(" + ")) for candidate in record.candidates)
