"""What drives the prediction: Breiman's (2001) permutation importance of each column, and the leading ones' effects."""

from collections.abc import Sequence

import numpy as np

from prefect_parsimony.core.arrays import Floats
from prefect_parsimony.core.model import Model
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.explanation.effects import effects_of
from prefect_parsimony.explanation.predictors import Predictor, predictors_of
from prefect_parsimony.explanation.probing import Probe, probes
from prefect_parsimony.losses.base import Loss
from prefect_parsimony.losses.catalogue import LOSSES
from prefect_parsimony.pipeline.study import Study
from prefect_parsimony.record.explanation import Driver, Drivers

_MOST_EFFECTS = 6
_LEAST_SHARE = 0.005
_PREDICTIONS = 12_000
_FEWEST_ROWS, _MOST_ROWS = 150, 2_000


def drivers(study: Study, model: Model, fitted: Fitted) -> Drivers | None:
    """None for a model of a series, whose rows cannot be taken apart. Raises `Failure`."""
    predictors = predictors_of(model)
    if not predictors or fitted.has_memory or "time" in model.predicts_from:
        return None
    generator = np.random.default_rng([study.spec.cv.seed, 11])
    found = probes(study, model, fitted, generator)
    rows = int(np.clip(_PREDICTIONS // len(predictors), _FEWEST_ROWS, _MOST_ROWS)) // len(found)
    drawn = [probe.drawn(rows, generator) for probe in found]
    means = [_shuffled(probe, predictors, generator) for probe in drawn]
    for loss in _losses(study):
        each = [[loss.mean(probe.rows, mean) for mean in own] for probe, own in zip(drawn, means, strict=True)]
        if np.isfinite(losses := np.mean(each, axis=0)).all():
            break
    else:
        return None
    rises = np.where(np.isclose(losses[1:], losses[0], rtol=1e-9, atol=0), 0, losses[1:] - losses[0])
    shares = np.maximum(rises, 0) / (np.maximum(rises, 0).sum() or 1)
    order = np.argsort(-rises, kind="stable")
    leading = [predictors[place] for place in order[:_MOST_EFFECTS] if shares[place] >= _LEAST_SHARE]
    effects = effects_of(study, model, leading, found, generator)
    columns = [
        Driver(column=each.name, lagged=each.lagged, rise=rises[place], share=shares[place], effect=effects.get(each))
        for place, each in ((place, predictors[place]) for place in order)
    ]
    return Drivers(loss=loss.name, out_of_fold=not model.engine.has_size, columns=columns)


def _shuffled(probe: Probe, predictors: Sequence[Predictor], generator: np.random.Generator) -> Floats:
    """The predictions for the rows as they are, and then with each predictor shuffled."""
    order, columns = generator.permutation(len(probe.rows)), probe.rows.columns
    return probe.means([{}, *({column: columns[column][order] for column in each.columns} for each in predictors)])


def _losses(study: Study) -> list[Loss]:
    """The run's loss if it judges the mean, and then one that is finite for any prediction."""
    plain = LOSSES["squared_error" if study.response.kind == "number" else "brier"]
    return [study.loss, plain] if study.loss.needs == "mean" else [plain]
