"""Akaike-weighted predictions and coefficients."""

import numpy as np

from prefect_parsimony.arrays import Floats
from prefect_parsimony.decision.choice import Decision
from prefect_parsimony.decision.listing import leading
from prefect_parsimony.models.fitting import fit, work_through
from prefect_parsimony.models.model import Model
from prefect_parsimony.record.trust import Coefficient
from prefect_parsimony.sample import Sample

_ENOUGH_WEIGHT = 0.999


def most_averaged(rows: int) -> int:
    return int(np.clip(1_000_000 // rows, 5, 100))


def averaged_weights(decision: Decision, rows: int) -> dict[int, float]:
    """The heaviest candidates, until they hold nearly all the Akaike weight."""
    if decision.by_criteria is None:
        return {}
    criteria = decision.by_criteria.criteria
    best = leading(criteria.delta, most_averaged(rows))
    best = best[: np.searchsorted(criteria.weight[best].cumsum(), _ENOUGH_WEIGHT) + 1]
    return {int(number): float(criteria.weight[number]) for number in best}


def averaged_models(decision: Decision, rows: int) -> list[tuple[Model, float]]:
    """With weights that sum to one."""
    weights = averaged_weights(decision, rows)
    return [(decision.board.lineup.model(number), weight / sum(weights.values())) for number, weight in weights.items()]


def predict_averaged(models: list[tuple[Model, float]], train: Sample, test: Sample) -> Floats:
    return np.sum([weight * fit(model, train).predict(test) for model, weight in models], axis=0)


def averaged_coefficients(models: list[tuple[Model, float]], sample: Sample) -> list[Coefficient]:
    """A model without a column counts as zero for it. Coefficients of different families or links do not mix."""
    if len({model.family for model, _ in models}) != 1:
        return []
    sums: dict[str, float] = {}
    for model, weight in models:
        for term, value in work_through(model, sample).fitted.named_coefficients().items():
            sums[term] = sums.get(term, 0.0) + weight * value
    return [Coefficient(term=term, estimate=value) for term, value in sums.items()]
