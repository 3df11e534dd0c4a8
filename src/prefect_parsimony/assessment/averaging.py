"""Akaike-weighted predictions and coefficients."""

from collections import Counter

import numpy as np
from scipy import special

from prefect_parsimony.core.arrays import Floats
from prefect_parsimony.core.model import Model
from prefect_parsimony.core.prediction import Need
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.decision.choice import Decision
from prefect_parsimony.decision.listing import leading
from prefect_parsimony.formulas.expressions import SPLINES, Call, columns_of, without_degree
from prefect_parsimony.pipeline.cost import most_averaged
from prefect_parsimony.record.trust import Coefficient

_ENOUGH_WEIGHT = 0.999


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


def predict_averaged(models: list[tuple[Model, float]], train: Sample, test: Sample, need: Need = "mean") -> Floats:
    """The mean of the mixture, or its log density."""
    values = np.array([model.fit(train).forecast(test).values(need) for model, _ in models])
    weights = np.array([weight for _, weight in models])
    if need == "log_density":
        return np.asarray(special.logsumexp(values, axis=0, b=weights[:, None]))
    return np.tensordot(weights, values, axes=1)


def averaged_coefficients(models: list[tuple[Model, float]], chosen: Model, sample: Sample) -> list[Coefficient]:
    """A model without a column counts as zero for it. Columns take the names that the chosen model gives them."""
    if not _share_coefficients([chosen, *(model for model, _ in models)]):
        return []
    sums: dict[frozenset[str], float] = {}
    names: dict[frozenset[str], str] = {}
    for model, weight in [(chosen, 0.0), *models]:
        for key, name, value in model.engine.final_fit(model, sample).estimates():
            names.setdefault(key, name)
            sums[key] = sums.get(key, 0.0) + weight * value
    return [Coefficient(term=names[key], estimate=value) for key, value in sums.items()]


def _share_coefficients(models: list[Model]) -> bool:
    """Coefficients do not mix across kinds of model, nor between two bases for one column."""
    forms = {
        without_degree(factor.expression) for model in models for block in model.blocks for factor in block.term.factors
    }
    uses = Counter(column for form in forms for column in set(columns_of(form)))
    bases = [form for form in forms if isinstance(form, Call) and form.function in ("poly", *SPLINES)]
    return len({model.kind for model in models}) == 1 and all(
        uses[column] == 1 for form in bases for column in columns_of(form)
    )
