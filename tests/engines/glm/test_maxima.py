"""Likelihoods whose maximum is hard to reach."""

import numpy as np
import pytest
from jobs import run, table


def test_of_two_maxima_the_higher_is_found():
    # d <- within(table(30), {amount <- amount * size^2; w <- ifelse(t <= 3, 3000 * t, size^2)})
    # logLik(glm(amount ~ w, Gamma("identity"), d, control = list(maxit = 500, epsilon = 1e-12)))
    frame = table(30)
    frame = frame.assign(
        amount=frame.amount * frame["size"] ** 2, w=np.where(frame.t <= 3, 3000 * frame.t, frame["size"] ** 2)
    )
    record = run(frame, {"formula": "amount ~ w", "family": "gamma", "link": "identity"}, cv={"folds": 2, "repeats": 1})
    assert record.candidates[0].loglik == pytest.approx(-153.9290859, abs=1e-5)


def test_a_negative_binomial_takes_counts_in_the_billions():
    # logLik(glm.nb(round(amount * 1e9) ~ x, d))
    frame = table().assign(huge=lambda rows: np.round(rows.amount * 1e9))
    record = run(frame, {"formula": "huge ~ x", "family": "negative_binomial"})
    assert record.candidates[0].loglik == pytest.approx(-2658.980009, abs=1e-3)
