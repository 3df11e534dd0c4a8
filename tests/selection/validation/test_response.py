"""Which outcome of a two-valued response is the event. The complementary log-log link tells the two apart."""

import numpy as np
import pytest
from jobs import message, refusal, run, table
from pytest import approx

from prefect_parsimony import SpecError

ENTRY = {"formula": "hit ~ x", "link": "cloglog"}
# R: logLik(glm(hit ~ x, binomial("cloglog"), d))
OF_HITS = -69.497671
# R: logLik(glm(1 - hit ~ x, binomial("cloglog"), d))
OF_MISSES = -69.438071


def spelled(hit, miss):
    return table().assign(hit=lambda d: np.where(d.hit, hit, miss))


@pytest.mark.parametrize(("hit", "miss"), [(1, 0), (1, -1), (True, False), ("YES", "no"), ("true", "False")])
def test_one_true_or_yes_is_the_event(hit, miss):
    found = run(spelled(hit, miss), ENTRY).candidates[0]
    assert (found.family, found.loglik) == ("binomial", approx(OF_HITS))


@pytest.mark.parametrize(
    ("hit", "miss", "event", "expected"),
    [
        ("bad", "good", "Bad", OF_HITS),
        ("bad", "good", "good", OF_MISSES),
        (1, 0, 0, OF_MISSES),
        ("yes", "no", False, OF_MISSES),
    ],
)
def test_the_spec_can_name_the_event(hit, miss, event, expected):
    assert run(spelled(hit, miss), ENTRY, event=event).candidates[0].loglik == approx(expected)


@pytest.mark.parametrize("event", [None, "poor"])
def test_other_labels_need_an_event_that_is_one_of_them(event):
    with pytest.raises(SpecError, match=r"event: .*'bad'"):
        run(spelled("bad", "good"), ENTRY, event=event)


def test_two_numbers_keep_their_values_under_another_family():
    found = run(spelled(7, 3), {"formula": "hit ~ x", "family": "gaussian"}).candidates[0]
    # R: logLik(lm(3 + 4 * hit ~ x, d))
    assert found.loglik == approx(-239.20388)


def test_a_response_of_three_labels_is_refused():
    assert "exactly two labels" in message(
        refusal(table(), {"formula": "g ~ x", "family": "binomial"}), "response-support"
    )
