"""The working regression of a mixed model, on which a guided search ranks its moves."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import special
from worlds import listed, validated

from prefect_parsimony.engines.mixed import estimation, fitting, linearising
from prefect_parsimony.schema.formats import methods_of
from prefect_parsimony.selection.lineup import line_up
from prefect_parsimony.selection.search.guided.surface import Linearised, surface_of


def study_of(family, random="(1 | site)", **keys):
    """The sites differ widely. `trait` and `idle` describe them, and only the first matters."""
    generator = np.random.default_rng(4)
    site, room = np.arange(600) % 60, generator.integers(7, size=600)
    frame = pd.DataFrame(generator.normal(size=(600, 4)), columns=list("abcd"))
    frame = frame.assign(site=site, room=room, trait=generator.normal(size=60)[site], idle=np.sin(site))
    eta = 0.6 * frame.a + 0.6 * frame.trait + 0.5 * frame.a * frame.b + generator.normal(size=60)[site]
    eta += generator.normal(0, 0.4, 7)[room] + generator.normal(0, 0.3, 60)[site] * frame.a * ("a |" in random)
    draws = {
        "gaussian": generator.normal(eta),
        "binomial": generator.binomial(1, special.expit(eta)),
        "poisson": generator.poisson(np.exp(eta / 2)),
    }
    entry = {"formula": f"y ~ a + b + c + d + trait + idle + {random}", "family": family, "search": "guided", **keys}
    return validated(listed(entry), frame.assign(y=draws[family]))


@pytest.mark.parametrize(
    ("family", "random"),
    [("gaussian", "(a | site) + (1 | room)"), ("binomial", "(1 | site)"), ("poisson", "(a | site)")],
)
def test_the_estimate_of_a_close_move_is_near_its_fit(family, random):
    study = study_of(family, random)
    (search,), own = study.searches, np.array([1, 0, 1, 0, 1, 0], dtype=bool)
    surface, moves = surface_of(search.whole, study.evaluator), search.space.moves(own, swaps=True)
    k, loglik = surface.estimator(own)(own, moves)
    fits = study.evaluator.scorer(search.whole)(moves.made(own))
    close = np.abs(fits.loglik - fits.loglik[0]) < 4
    assert close.sum() > 5
    assert k == approx(fits.k)
    assert loglik[0] == approx(fits.loglik[0], abs=1e-5)
    assert loglik[close] - loglik[0] == approx(fits.loglik[close] - fits.loglik[0], rel=0.2, abs=0.2)


@pytest.mark.parametrize("family", ["gaussian", "binomial"])
def test_a_search_finds_what_fitting_every_move_finds_with_a_fraction_of_the_fits(family, monkeypatch):
    study, fits = study_of(family, interactions=True), []

    def counted(*arguments, **keys):
        fits.append(arguments)
        return estimation.estimate(*arguments, **keys)

    def best():
        fits.clear()
        (pool,) = line_up(study).pools
        count, scores = len(fits), study.evaluator.score(pool)
        return set(pool.model(int(np.argmin(scores.k * np.log(600) - 2 * scores.loglik))).terms), count

    monkeypatch.setattr(fitting, "estimate", counted)
    monkeypatch.setattr(linearising, "estimate", counted)
    terms, count = best()
    with methods_of(2):
        assert not isinstance(surface_of(study.searches[0].whole, study.evaluator), Linearised)
        slow_terms, slow_count = best()
    assert terms == slow_terms == {"a", "b", "trait", "a:b"}
    assert count < slow_count / 3
