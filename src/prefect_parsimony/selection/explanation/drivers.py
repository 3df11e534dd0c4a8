"""What drives the prediction: Breiman's (2001) permutation importance of each column, and the leading ones' effects."""

from collections.abc import Sequence

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.losses.registry import suitable_losses
from prefect_parsimony.schema.record.explanation import Driver, Drivers
from prefect_parsimony.selection.explanation.effects import effects_of
from prefect_parsimony.selection.explanation.predictors import Predictor, predictors_of
from prefect_parsimony.selection.explanation.probing import Probe, probes
from prefect_parsimony.selection.study import Study

_MOST_EFFECTS = 6
_LEAST_SHARE = 0.005
_COLUMNS_ON_ALL_ROWS = 6
_FEWEST_ROWS, _MOST_ROWS = 150, 2_000


def drivers(study: Study, model: Model, fitted: Fitted, counted: bool) -> Drivers | None:
    """None for a model of a series, whose rows cannot be taken apart. Raises `Failure`."""
    predictors = predictors_of(model)
    if not predictors or fitted.has_memory or "time" in model.predicts_from:
        return None
    generator = np.random.default_rng([study.spec.cv.seed, 11])
    found = probes(study, model, fitted, generator)
    out_of_fold, most = not model.engine.has_size, _MOST_ROWS
    if out_of_fold:  # the responses are noisy, and a larger table's fits make more predictions cheap beside them
        most = int(np.clip(len(study.sample) // 3, _MOST_ROWS, 15 * _MOST_ROWS))
    rows = int(np.clip(most * _COLUMNS_ON_ALL_ROWS // len(predictors), _FEWEST_ROWS, most)) // len(found)
    drawn = [probe.drawn(rows, generator) for probe in found]
    means = [_shuffled(probe, predictors, generator) for probe in drawn]
    suitable = suitable_losses(study.sample)
    for loss in filter(None, map(suitable.get, study.sample.target.deviances(study.loss.name, counted))):
        each = [
            [loss.mean(probe.rows, mean) if out_of_fold else _expected(loss, probe.rows, own[0], mean) for mean in own]
            for probe, own in zip(drawn, means, strict=True)
        ]
        if np.isfinite(losses := np.mean(each, axis=0)).all():
            break
    else:
        return None
    rises = np.where(np.isclose(losses[1:], losses[0], rtol=1e-9, atol=0), 0, losses[1:] - losses[0])
    shares = np.maximum(rises, 0) / (np.maximum(rises, 0).sum() or 1)
    order = np.argsort(-rises, kind="stable")
    leading = [predictors[place] for place in order[:_MOST_EFFECTS] if shares[place] >= _LEAST_SHARE]
    effects, bands = effects_of(study, model, [each for each in leading if not each.grouping], found, generator)
    columns = [
        Driver(
            column=each.name,
            lagged=each.lagged,
            grouping=each.grouping,
            rise=rises[place],
            share=shares[place],
            effect=effects.get(each),
        )
        for place, each in ((place, predictors[place]) for place in order)
    ]
    return Drivers(loss=loss.name, out_of_fold=out_of_fold, columns=columns, bands=bands)


def _shuffled(probe: Probe, predictors: Sequence[Predictor], generator: np.random.Generator) -> Floats:
    """The predictions for the rows as they are, and then with each predictor shuffled."""
    order, columns = generator.permutation(len(probe.rows)), probe.rows.columns
    return probe.means([{}, *({column: columns[column][order] for column in each.columns} for each in predictors)])


def _expected(loss: Loss, rows: Sample, own: Floats, shuffled: Floats) -> float:
    """The loss if the model's `own` predictions are right, up to a constant.

    The responses would only add their noise to it, in which a weak effect is lost on a few thousand rows.
    """
    losses = rows.target.expected(rows, own, lambda each: loss.rows(each, shuffled))
    return float(np.average(losses, weights=rows.prior_weights))
