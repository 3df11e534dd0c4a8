"""Likelihoods whose maximum is hard to reach."""

import numpy as np
import pytest
from jobs import run, table
from scipy import optimize, special
from worlds import world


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


@pytest.mark.parametrize("search", [None, "subsets"])
@pytest.mark.parametrize(("far", "event"), [(6.0, 0), (9.0, 0), (-9.0, 1), (20.0, 0)])
def test_a_logit_counts_the_whole_likelihood_of_a_far_outlier(far, event, search):
    frame = world(3_000, effects=(3, 0, 0, 0)).assign(y=lambda rows: (rows.y > 0).astype(int))
    frame.loc[0, ["a", "y"]] = far, event
    signs, a = 2 * frame.y.to_numpy() - 1, frame.a.to_numpy()
    best = optimize.minimize(lambda line: -special.log_expit(signs * (line[0] + line[1] * a)).sum(), [0, 0])
    record = run(frame, {"formula": "y ~ a", "search": search}, cv={"folds": 2, "repeats": 1})
    assert record.candidate(record.chosen).loglik == pytest.approx(-best.fun, abs=1e-6)
    assert record.model.coefficients[1].estimate == pytest.approx(best.x[1], rel=1e-5)
