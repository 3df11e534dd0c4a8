"""Akaike-weighted predictions and coefficients."""

from collections import Counter

import numpy as np

from prefect_parsimony.arrays import Floats
from prefect_parsimony.decision.choice import Decision
from prefect_parsimony.decision.listing import leading
from prefect_parsimony.formulas.expressions import SPLINES, Call, columns_of, without_degree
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


def averaged_coefficients(models: list[tuple[Model, float]], chosen: Model, sample: Sample) -> list[Coefficient]:
    """A model without a column counts as zero for it. Columns take the names that the chosen model gives them."""
    if not _share_coefficients([chosen, *(model for model, _ in models)]):
        return []
    sums: dict[frozenset[str], float] = {}
    names: dict[frozenset[str], str] = {}
    for model, weight in [(chosen, 0.0), *models]:
        fitted = work_through(model, sample).fitted
        keys = fitted.design.keys()
        for column, (name, value) in zip(fitted.kept, fitted.named_coefficients().items(), strict=True):
            names.setdefault(keys[column], name)
            sums[keys[column]] = sums.get(keys[column], 0.0) + weight * value
    return [Coefficient(term=names[key], estimate=value) for key, value in sums.items()]


def _share_coefficients(models: list[Model]) -> bool:
    """Coefficients do not mix across families or links, nor between two bases for one column."""
    forms = {
        without_degree(factor.expression) for model in models for block in model.blocks for factor in block.term.factors
    }
    uses = Counter(column for form in forms for column in set(columns_of(form)))
    bases = [form for form in forms if isinstance(form, Call) and form.function in ("poly", *SPLINES)]
    return len({model.family for model in models}) == 1 and all(
        uses[column] == 1 for form in bases for column in columns_of(form)
    )
