"""Akaike-weighted predictions and coefficients."""

from collections import Counter

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.protocols import ScoresInBulk
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.schema.formula.expressions import SPLINES, Call, columns_of, without_degree
from prefect_parsimony.schema.record.trust import Coefficient
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.decision.listing import leading
from prefect_parsimony.selection.work.cost import most_averaged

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


def predict_averaged(decision: Decision, train: Sample, test: Sample, need: Need, of_chosen: Floats) -> Floats | None:
    """The mean of the mixture, or its log density. None without Akaike weights. Raises `Failure`."""
    if not (by_number := averaged_weights(decision, len(train))):
        return None
    found = {decision.chosen: of_chosen}
    for pool, numbers in decision.board.lineup.parts(by_number.keys() - found.keys()):
        found.update(zip(numbers, ScoresInBulk.of(pool.engine).forecasts(pool, train, test, need), strict=True))
    values, weights = np.array([found[number] for number in by_number]), np.array(list(by_number.values()))
    weights /= weights.sum()
    if need == "log_density":
        return np.asarray(special.logsumexp(values, axis=0, b=weights[:, None]))
    return np.tensordot(weights, values, axes=1)


def averaged_coefficients(
    models: list[tuple[Model, float]], chosen: Model, its_fit: Fitted, sample: Sample
) -> list[Coefficient]:
    """A model without a column counts as zero for it. Columns take the names that the chosen model gives them.

    The unconditional standard error is the root of the weighted mean of variance plus squared distance from the average
    (Burnham and Anderson, 2004, equation 4), as in MuMIn's full average.
    """
    if not _share_coefficients([chosen, *(model for model, _ in models)]):
        return []
    names = {key: name for key, name, _ in its_fit.estimates()}
    found: list[dict[frozenset[str], tuple[float, float]]] = []
    for model, _ in models:
        fitted = its_fit if model.identity == chosen.identity else model.engine.final_fit(model, sample)
        estimates, errors = fitted.estimates(), fitted.standard_errors()
        ses = np.full(len(estimates), np.nan) if errors is None else errors
        names |= {key: name for key, name, _ in estimates if key not in names}
        found.append({key: (value, se) for (key, _, value), se in zip(estimates, ses, strict=True)})
    if not names:
        return []
    values, ses = np.array([[own.get(key, (0.0, 0.0)) for key in names] for own in found]).transpose(2, 0, 1)
    weights = np.array([weight for _, weight in models])
    means = weights @ values
    unconditional = np.hypot.reduce(np.sqrt(weights)[:, None] * np.hypot(ses, values - means))
    return [
        Coefficient(term=name, estimate=mean, se=se if np.isfinite(se) else None)
        for name, mean, se in zip(names.values(), means, unconditional, strict=True)
    ]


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
