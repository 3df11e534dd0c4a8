"""A curve for events or counts stays near the truth in a long, sparse tail."""

import numpy as np
import pandas as pd
import pytest
from jobs import spec_of
from pytest import approx
from scipy import special

from prefect_parsimony import fit, load_model
from prefect_parsimony.schema.formats import methods_of

QUICK = {"folds": 2, "repeats": 1}


def level(assets):
    """The logit or the log mean, which falls with the first few thousands and then stays at -3."""
    return -3 + 3 * np.exp(-assets / 3_000)


def borrowers(seed, penniless=0.3):
    """The richest have no event, as is likely among so few."""
    generator = np.random.default_rng(seed)
    assets = generator.lognormal(8, 1.3, 2_000) * (generator.random(2_000) > penniless)
    usual = assets < np.sort(assets)[-12]
    return pd.DataFrame({"assets": assets}).assign(
        binomial=generator.binomial(1, special.expit(level(assets))) * usual,
        poisson=generator.poisson(np.exp(level(assets))) * usual,
        gaussian=assets / 1_000 + level(assets) + generator.normal(size=2_000),
    )


def fitted(frame, family, right="s(assets)", **keys):
    return fit(spec_of({"formula": f"{family} ~ {right}", "family": family}, cv=QUICK, **keys), frame)


def whole_range(frame):
    return pd.DataFrame({"assets": np.linspace(0, frame.assets.max(), 200)})


@pytest.mark.parametrize("penniless", [0, 0.3, 0.8])
@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_a_few_rows_without_an_event_do_not_make_it_impossible(family, penniless):
    frames = [borrowers(seed, penniless) for seed in range(5)]
    least = [fitted(frame, family).predict(whole_range(frame)).min() for frame in frames]
    assert np.median(least) > 1e-4 and min(least) > 1e-10


def test_a_run_of_format_2_is_repeated_with_the_curve_that_plunges():
    frame = borrowers(1)
    with methods_of(2):
        assert fitted(frame, "binomial").predict(whole_range(frame)).min() < 1e-8


def test_either_tail_is_treated_alike_with_gaps_and_after_storing(tmp_path):
    frame = borrowers(0).assign(assets=lambda each: each.assets.where(each.index % 9 > 0))
    right, left = (fitted(frame, "binomial", each, data={"incomplete": "fill"}) for each in ("s(assets)", "s(-assets)"))
    left.save(tmp_path)
    new = whole_range(frame)
    assert list(load_model(tmp_path).predict(new)) == approx(list(right.predict(new)), rel=0.02)


def test_a_number_that_goes_on_rising_is_followed_to_the_end():
    frame = borrowers(0)
    new = whole_range(frame)
    assert list(fitted(frame, "gaussian").predict(new)) == approx(list(new.assets / 1_000 + level(new.assets)), abs=3)
