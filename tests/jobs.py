"""Tables and specs that the tests of the statistics share.

The tables come from arithmetic alone, so R builds the same ones. The R commands beside the tests' numbers were run
in R 4.5 after engines/references/preamble.R. `engines/references/regenerate inline` prints those numbers again, so a
new one gets a line in inline.R beside it.
"""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from prefect_parsimony import Refused, select


def uniform(prime, n=120):
    return (np.arange(1, n + 1) ** 2 * np.sqrt(prime)) % 1


def normal(prime, n=120):
    return stats.norm.ppf(uniform(prime, n))


def table(n=120):
    """Predictors x, z, v, g and h, and a response for each family. Only x, and z for y, have an effect."""
    x, z, chance, size = 4 * uniform(2, n) - 2, normal(3, n), uniform(13, n), 1 + np.floor(9 * uniform(11, n))
    rate, share = np.exp(1.5 + 0.3 * x), special.expit(0.6 * x - 1)
    return pd.DataFrame(
        {
            "fold": np.arange(1, n + 1) % 5,
            "t": np.arange(1, n + 1),
            "x": x,
            "z": z,
            "v": normal(5, n),
            "size": size,
            "g": np.array(["a", "b", "c"])[(3 * uniform(7, n)).astype(int)],
            "h": np.array(["p", "q"])[(2 * uniform(17, n)).astype(int)],
            "y": 8 + x + z / 2 + normal(13, n),
            "amount": stats.gamma.ppf(chance, 8) / 8 * np.exp(1 + 0.3 * x),
            "count": stats.poisson.ppf(chance, rate),
            "spread": stats.nbinom.ppf(chance, 2, 2 / (2 + rate)),
            "hit": (chance < share).astype(float),
            "won": stats.binom.ppf(chance, size, share),
        }
    )


def with_classes(frame):
    """`kind` has three classes, which x and z affect. `grade` has four in order, and proportional odds in x and z."""
    chance, odds = uniform(19, len(frame)), np.exp([0 * frame.x, 0.8 * frame.x, 0.3 - 0.7 * frame.z])
    kind = (chance > (odds / odds.sum(axis=0)).cumsum(axis=0)[:2]).sum(axis=0)
    grade = np.searchsorted([-1.2, 0, 1.2], 0.8 * frame.x - 0.5 * frame.z + special.logit(chance))
    return frame.assign(
        kind=np.array(["ash", "elm", "oak"])[kind], grade=np.array(["poor", "fair", "good", "best"])[grade]
    )


def spec_of(*candidates, **keys):
    """A quick job. A candidate may be a bare formula, and the first formula names the response."""
    entries = [{"formula": entry} if isinstance(entry, str) else entry for entry in candidates]
    response = entries[0]["formula"].partition("~")[0].strip(" `")
    return {"response": response, "candidates": entries, "assess": False, "cv": {"repeats": 1}} | keys


def run(frame, *candidates, **keys):
    return select(spec_of(*candidates, **keys), data=frame)


def scored(frame, formula, family=None, link=None, loss=None, **keys):
    """One formula's candidate, cross-validated on the table's ready-made folds."""
    entry = {"formula": formula, "family": family, "link": link}
    return run(frame, entry, cv={"column": "fold", "loss": loss}, **keys).candidates[0]


def refusal(frame, *candidates, **keys):
    with pytest.raises(Refused) as caught:
        run(frame, *candidates, **keys)
    return caught.value.record


def codes(record, level=None):
    return {finding.code for finding in record.findings if level in (None, finding.level)}


def message(record, code):
    return " ".join(finding.message for finding in record.findings if finding.code == code)


def numbers(frame, right):
    found = scored(frame, f"y ~ {right}")
    return pytest.approx((found.k, found.loglik, found.cv.mean), rel=1e-6)
