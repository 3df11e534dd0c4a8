"""How good the chosen model is, in the reader's units."""

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation import measures
from prefect_parsimony.evaluation.diagnostics.bins import binned
from prefect_parsimony.evaluation.likelihood import DENSITY
from prefect_parsimony.schema.record.explanation import Accuracy
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.explanation import coverage
from prefect_parsimony.selection.explanation.predictors import group_columns, predictor_columns
from prefect_parsimony.selection.explanation.subgroups import breakdown
from prefect_parsimony.selection.explanation.tested import Tested, own_means
from prefect_parsimony.selection.study import Study

_TOO_MANY_TO_FLATTER = 20_000


def accuracy(study: Study, model: Model, nested: Tested | None) -> Accuracy | None:
    """From the nested predictions where there are any, since a winner's own folds flatter it. Raises `Failure`."""
    sample, kind = study.sample, study.response.kind
    tested = nested or Tested.of(sample, study.folds, own_means(study, model))
    if not len(tested.rows):
        return None
    rows, measured, held = tested.rows, None, None
    if kind == "number" and not study.spec.horizon:  # a forecast's intervals are measured by step ahead
        own = np.full(len(sample), np.nan)
        own[tested.where] = tested.predicted
        own = own_means(study, model) if _can_flatter(study) else own
        measured, held = coverage.measured(tested, own, sample.only(predictor_columns(model)), study.spec.cv.seed)
    has_rates = kind in ("binary", "successes") or (kind == "number" and _adds_up(study, model, sample.y))
    hidden = {name for search in study.searches for name in group_columns(search.guess().whole)} | group_columns(model)
    return Accuracy(
        basis="nested" if nested else "own",
        rows=len(rows),
        has_exposure=sample.exposure is not None,
        actual=None if sample.classes else tested.mean(rows.target),
        predicted=None if sample.classes else tested.mean(tested.predicted),
        misfit=measures.misfit(tested, sample) if kind in ("number", "successes") else None,
        ranking=measures.ranking(tested) if kind in ("binary", "successes") else None,
        classification=measures.classification(tested) if sample.classes else None,
        calibration=[] if sample.classes else binned(tested.predicted, rows.target, rows.prior_weights, 10),
        bands=measures.bands(tested) if has_rates else [],
        total=measures.bands(tested, 1)[0] if has_rates else None,
        coverage=measured,
        segments=[
            breakdown(study.frame[name], tested, held, counted=has_rates, hidden=name in hidden)
            for name in study.spec.report.segments
        ],
    )


def flattery(study: Study, decision: Decision, nested: Tested | None) -> float:
    """As the nested folds measure it or, without them, from the optimism of the search. Raises `Failure`."""
    if study.response.kind != "number" or not _can_flatter(study):
        return 1.0
    if nested:
        return coverage.flattery_of(nested.rows.y, nested.predicted, own_means(study, decision.model)[nested.where])
    own, compared = decision.board.cv_mean[decision.chosen], decision.board.compared[decision.chosen]
    if study.loss.needs == "log_density":  # which rises by the log of a ratio of spreads
        return float(np.exp(min(compared - own, 1)))
    return float(np.sqrt(compared / own)) if compared > own > 0 else 1.0


def _can_flatter(study: Study) -> bool:
    return len(study.sample) < _TOO_MANY_TO_FLATTER


def is_counted(study: Study, model: Model) -> bool:
    """Whether the run treats a response of numbers as counts, or as amounts that arise at some rate."""
    kind = model.engine.likelihood_kind(model, weighted=False)
    return study.sample.exposure is not None or study.loss.name == "poisson_deviance" or kind not in (None, DENSITY)


def _adds_up(study: Study, model: Model, y: Floats) -> bool:
    """Amounts that are mostly zero, as pure premiums are, do so whatever the model's family."""
    return bool(y.min() >= 0) and not study.sample.outlook and (is_counted(study, model) or not np.median(y))
