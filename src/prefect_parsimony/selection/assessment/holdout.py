"""The holdout: scored once, and the only rows from which an interval or a p-value is ever given."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from prefect_parsimony.data.arrays import Ints, ranks_of
from prefect_parsimony.data.formulas.terms import Block
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.intervals import Intervals
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.losses.summary import score_of
from prefect_parsimony.evaluation.resampling.splitting import unit_of
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import finding, listing, statement
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.trust import Holdout
from prefect_parsimony.selection.study import Study

_TIME_BLOCKS = 8
_MOST_TERMS_TRIED = 50


def score_holdout(study: Study, model: Model, fitted: Fitted, held: Sample) -> tuple[Holdout, list[Finding]]:
    """`fitted` has not seen the held-out rows."""
    loss, unit = study.loss, unit_of(study.folds, study.sample)
    baseline = loss.baseline(study.sample, held)
    try:
        predicted = study.as_served(fitted.forecast(held).values(loss.needs), study.sample, held)
    except Failure:
        predicted = np.full(baseline.shape, np.nan)
    try:
        intervals = fitted.intervals(held, unit)
    except Failure as failure:
        terms = listing(_at_fault(model, study.sample, held, unit))
        intervals = Intervals(
            caveat=statement("holdout.refit-terms" if terms else "holdout.refit", code=failure.code, terms=terms)
        )
    own, constant, spread = loss.mean(held, predicted), loss.mean(held, baseline), None
    if np.isfinite(own) and loss.by_row:
        units = _units(held, unit)
        sizes = np.bincount(units, held.prior_weights).astype(float)
        spread = score_of(np.bincount(units, held.prior_weights * loss.rows(held, predicted)) / sizes, sizes)
    holdout = Holdout(
        rows=len(held),
        unit=unit,
        loss=own if np.isfinite(own) else None,
        se=spread.se if spread else None,
        constant=constant if np.isfinite(constant) else None,
        errors=intervals.errors,
        coefficients=intervals.coefficients,
        caveat=intervals.caveat if np.isfinite(own) else statement("holdout.loss", loss=loss.name),
    )
    return holdout, list(_without_intervals(model, intervals))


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
        times = ranks_of(held.time)
        return ranks_of(times * _TIME_BLOCKS // (times.max() + 1))
    return ranks_of(held.group if unit == "groups" else held.rows)
