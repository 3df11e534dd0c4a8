"""Searches among the terms of a model of classes."""

import numpy as np
import pandas as pd
import pytest
from jobs import run, spec_of, table, with_classes
from pytest import approx

from prefect_parsimony import Spec
from prefect_parsimony.selection.procedure import prepare
from prefect_parsimony.selection.search.guided.surface import surface_of

BOTH = pytest.mark.parametrize("family", ["multinomial", "ordinal"])
GRADES = ["poor", "fair", "good", "best"]


@BOTH
@pytest.mark.parametrize("search", ["subsets", "both", "guided"])
def test_each_search_finds_the_true_terms(family, search):
    entry = {"formula": "grade ~ x + z + v + g", "family": family, "search": search}
    assert run(with_classes(table(500)), entry, order=GRADES, goal="explain").chosen == "x + z"


@BOTH
def test_estimates_of_moves_are_near_their_fits(family):
    entry = {"formula": "grade ~ x + z + v + g + h", "family": family, "search": "guided"}
    study = prepare(Spec.load(spec_of(entry, order=GRADES)), with_classes(table(500)))
    space, member = study.searches[0].space, np.array([True, True, True, False, False])
    surface, moves = surface_of(space.whole, study.evaluator), space.moves(member, swaps=True)
    (k, loglik), (true_k, true_loglik) = surface.estimator(member)(member, moves), surface.score(moves.made(member))
    weak = moves.made(member)[:, :2].all(axis=1)
    assert k.tolist() == true_k.tolist()
    assert loglik[weak] == approx(true_loglik[weak], abs=0.1)
    assert (loglik[~weak] < loglik[0] - 5).all()


def test_an_interaction_that_moves_one_class_is_found_among_many_pairs():
    generator = np.random.default_rng(0)
    frame = pd.DataFrame(generator.normal(size=(1_000, 12))).add_prefix("x")
    logits = np.outer(frame.x0, [0, 1, -1, 0]) + np.outer(frame.x9 * frame.x11, [0, 0, 0, 1])
    frame["y"] = np.array(list("abcd"))[(logits + generator.gumbel(size=logits.shape)).argmax(axis=1)]
    record = run(frame, {"formula": "y ~ .", "search": "guided", "interactions": True}, goal="explain")
    assert record.chosen == "x0 + x9 + x11 + x9:x11"
