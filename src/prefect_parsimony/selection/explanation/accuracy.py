"""How good the chosen model is, in the reader's units."""

from dataclasses import replace

import numpy as np

from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation import measures
from prefect_parsimony.evaluation.likelihood import DENSITY
from prefect_parsimony.evaluation.tested import Tested
from prefect_parsimony.schema.record.explanation import Accuracy
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.explanation import coverage
from prefect_parsimony.selection.explanation.predictors import group_columns, predictor_columns
from prefect_parsimony.selection.explanation.subgroups import breakdown
from prefect_parsimony.selection.explanation.tested import own_means
from prefect_parsimony.selection.study import Study

_TOO_MANY_FOR_OPTIMISM = 20_000


def accuracy(study: Study, model: Model, nested: Tested | None) -> Accuracy | None:
    """From the nested predictions where there are any, since a winner's own folds are optimistic. Raises `Failure`."""
    sample, target = study.sample, study.sample.target
    tested = nested or Tested.of(sample, study.folds, own_means(study, model))
    if not len(tested.rows):
        return None
    rows, measured, held = tested.rows, None, None
    if target.has_intervals and not study.spec.horizon:  # a forecast's intervals are measured by step ahead
        own = np.full(len(sample), np.nan)
        own[tested.where] = tested.predicted
        own = own_means(study, model) if _can_be_optimistic(study) else own
        measured, held = coverage.measured(tested, own, sample.only(predictor_columns(model)), study.spec.cv.seed)
    has_rates = target.adds_up(sample, is_counted(study, model))
    hidden = {name for search in study.searches for name in group_columns(search.guess().whole)} | group_columns(model)
    return Accuracy(
        basis="nested" if nested else "own",
        rows=len(rows),
        has_exposure=sample.exposure is not None,
        **measures.measure(replace(tested, costs=study.spec.costs, adds_up=has_rates)),
        coverage=measured,
        segments=[
            breakdown(study.frame[name], tested, held, counted=has_rates, hidden=name in hidden)
            for name in study.spec.report.segments
        ],
    )


def optimism_ratio(study: Study, decision: Decision, nested: Tested | None) -> float:
    """As the nested folds measure it or, without them, from the optimism of the search. Raises `Failure`."""
    if not (study.sample.target.has_intervals and _can_be_optimistic(study)):
        return 1.0
    if nested:
        return coverage.ratio_of_misses(nested.rows.y, nested.predicted, own_means(study, decision.model)[nested.where])
    own, compared = decision.board.cv_mean[decision.chosen], decision.board.compared[decision.chosen]
    if study.loss.needs == "log_density":  # which rises by the log of a ratio of spreads
        return float(np.exp(min(compared - own, 1)))
    return float(np.sqrt(compared / own)) if compared > own > 0 else 1.0


def _can_be_optimistic(study: Study) -> bool:
    return len(study.sample) < _TOO_MANY_FOR_OPTIMISM


def is_counted(study: Study, model: Model) -> bool:
    """Whether the run treats a response of numbers as counts, or as amounts that arise at some rate."""
    kind = model.engine.likelihood_kind(model, weighted=False)
    return study.sample.exposure is not None or study.loss.name == "poisson_deviance" or kind not in (None, DENSITY)
