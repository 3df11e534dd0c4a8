"""Which of several boosters are averaged, going by rows that their trials did not fit."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats

_LOSSES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "l2": lambda y, score: (y - score) ** 2,
    "poisson": lambda y, score: np.exp(score) - y * score,
    "cross_entropy": lambda y, score: np.logaddexp(0, score) - y * score,
    "multiclass": lambda y, score: special.logsumexp(score, axis=1) - score[np.arange(len(y)), y.astype(int)],
}
_CLEARLY = 2  # standard errors


def worth_blending(objective: str, y: Floats, weights: Floats, scores: Sequence[Floats]) -> list[int]:
    """All, but for any without which the average of the linear predictors is clearly better."""

    def losses(among: list[int]) -> Floats:
        return weights * _LOSSES[objective](y, np.mean([scores[each] for each in among], axis=0))

    kept = list(range(len(scores)))
    while len(kept) > 1:
        rest = min(([each for each in kept if each != out] for out in kept), key=lambda among: losses(among).sum())
        gains = losses(kept) - losses(rest)
        if not gains.mean() > _CLEARLY * gains.std() / np.sqrt(len(gains)):
            break
        kept = rest
    return kept
