"""The holdout: scored once, and the only rows from which an interval or a p-value is ever given."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints, ranks_of
from prefect_parsimony.data.formulas.terms import Block
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.examination import ENOUGH_ROWS, thinned
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.intervals import Intervals
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.appraisal import appraise
from prefect_parsimony.evaluation.figures import time_blocks
from prefect_parsimony.evaluation.losses.summary import score_by_units
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.evaluation.resampling.splitting import unit_of
from prefect_parsimony.evaluation.tested import Judged
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.messages import finding, listing, statement
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.trust import Holdout
from prefect_parsimony.selection.assessment.benchmarks import leading_benchmarks
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.explanation.accuracy import is_counted
from prefect_parsimony.selection.study import Study

_MOST_TERMS_TRIED = 50


def score_holdout(
    study: Study, decision: Decision, fitted: Fitted
) -> tuple[Holdout | None, Judged | None, list[Finding]]:
    """`fitted` has not seen the held-out rows. It gives their predictions too, if all have one."""
    if (held := study.holdout) is None:
        return None, None, []
    held = held if len(held) <= ENOUGH_ROWS or before_format(3) else held.take(thinned(held, ENOUGH_ROWS))
    model, loss, unit = decision.model, study.loss, unit_of(study.folds, study.sample)
    baseline = loss.baseline(study.sample, held)
    predicted, judged = np.full(baseline.shape, np.nan), None
    with suppress(Failure):
        forecast = fitted.forecast(held)
        judged = _judged(study, model, held, forecast)
        predicted = study.as_served(forecast.values(loss.needs), study.sample, held)
    try:
        intervals = fitted.intervals(held, unit)
    except Failure as failure:
        terms = listing(_at_fault(model, study.sample, held, unit))
        intervals = Intervals(
            caveat=statement("holdout.refit-terms" if terms else "holdout.refit", code=failure.code, terms=terms)
        )
    own, constant, spread = loss.mean(held, predicted), loss.mean(held, baseline), None
    if np.isfinite(own) and loss.by_row:
        spread = score_by_units(loss.rows(held, predicted), held.prior_weights, _units(held, unit))
    holdout = Holdout(
        rows=len(held),
        unit=unit,
        loss=own if np.isfinite(own) else None,
        se=spread.se if spread else None,
        constant=constant if np.isfinite(constant) else None,
        errors=intervals.errors,
        coefficients=intervals.coefficients,
        caveat=intervals.caveat if np.isfinite(own) else statement("holdout.loss", loss=loss.name),
        measures=appraise(judged, unit, dict(_benchmarks(study, decision, held))) if judged else [],
    )
    return holdout, judged, list(_without_intervals(model, intervals))


def _served(study: Study, held: Sample, forecast: Prediction) -> Floats | None:
    """The means as a stored model would give them, unless some row has none."""
    cap = study.cap(study.sample)
    means = cap.applied(forecast.mean, held) if cap else forecast.mean
    return means if np.isfinite(means).all() else None


def _judged(study: Study, model: Model, held: Sample, forecast: Prediction) -> Judged | None:
    if (means := _served(study, held, forecast)) is None:
        return None
    target, sample = held.target, study.sample
    adds_up = target.adds_up(sample, is_counted(study, model))
    return Judged(held.only(()), means, target.baseline(sample, held), study.spec.costs, adds_up)


def _benchmarks(study: Study, decision: Decision, held: Sample) -> Iterator[tuple[str, Floats]]:
    for name, model in leading_benchmarks(decision).items():
        with suppress(Failure):
            if (means := _served(study, held, model.fit(study.sample).forecast(held))) is not None:
                yield name, means


def _at_fault(model: Model, train: Sample, held: Sample, unit: str) -> list[str]:
    """The terms that the held-out rows cannot estimate even alone, or else those without which they can the rest."""

    def fails(blocks: tuple[Block, ...]) -> bool:
        try:
            replace(model, blocks=blocks).fit(train).intervals(held, unit)
        except Failure:
            return True
        return False

    blocks = model.blocks
    if len(blocks) > _MOST_TERMS_TRIED or (model.intercept and fails(())):
        return []
    found = [block for block in blocks if fails((block,))]
    found = found or [block for place, block in enumerate(blocks) if not fails(model.without(place).blocks)]
    return [block.term.label for block in found]


def _without_intervals(model: Model, intervals: Intervals) -> Iterator[Finding]:
    """A warning where a larger or better holdout would give them, and a note where this kind of model has none."""
    if (caveat := intervals.caveat) is None:
        return
    named = ", ".join(str(terms) for key in ("smooths", "terms") if (terms := caveat.facts.get(key)))
    if caveat.key == "holdout.refit-terms":
        yield finding("warning", "post-selection.refit", **caveat.facts)
    elif caveat.key in ("holdout.refit", "holdout.groups", "holdout.classes"):
        yield finding("warning", "post-selection.rows", terms=listing(model.terms) or model.name)
    elif named:
        yield finding("note", "post-selection.terms", terms=named)
    elif not intervals.coefficients:
        yield finding("note", "post-selection.kind", name=model.name)


def _units(held: Sample, unit: str) -> Ints:
    if unit == "time":
        return time_blocks(held)
    return ranks_of(held.group if unit == "groups" else held.rows)
