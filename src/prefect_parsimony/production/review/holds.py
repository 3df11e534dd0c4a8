"""Whether a run's data are too suspect to change the model in force without a person's approval."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Floats, Labels, ranks_of
from prefect_parsimony.data.formulas.gaps import gaps_in
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.blocks import steps_ahead
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.losses.summary import score_by_units
from prefect_parsimony.evaluation.resampling.splitting import unit_of
from prefect_parsimony.production import drift
from prefect_parsimony.production.identity import Job
from prefect_parsimony.production.models.document import Document, Expectation
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.schema.errors import ParsimonyError
from prefect_parsimony.schema.labels import spelled
from prefect_parsimony.schema.messages import listing, statement
from prefect_parsimony.schema.record.basics import Statement
from prefect_parsimony.selection.study import Study

_LEVEL = 0.01
_CHEBYSHEV = _LEVEL**-0.5  # standard deviations that chance passes that rarely, whatever the distribution
_ABSENT_BY_CHANCE = 0.001
_WORSE_THAN_NO_MODEL, _FEWEST_FOLLOWED = 1.1, 30
_MOST_NEW_GAPS = 0.25  # `max_dropped` may have been raised for the response's gaps alone


@dataclass(frozen=True)
class Performance:
    """A stored model's loss on some rows."""

    measure: Loss
    rows: int
    loss: float
    margin: float
    """How far below `loss` its true value may lie, by the rows' own spread."""

    def of_share(self, share: float, on_the_rest: float) -> "Performance":
        """What the loss must be on a share of the rows, given that on the rest."""
        loss = on_the_rest + (self.loss - on_the_rest) / share
        return Performance(self.measure, int(np.ceil(self.rows * share)), loss, self.margin / share)


def predictions(study: Study, model: StoredModel, loss: Loss) -> tuple[Floats, int] | None:
    """For the study's complete rows, NaN where the model has none; and how many have a level that it never saw."""
    try:
        table = study.complete
        own = replace(model.sample_of(study.frame).take(table.rows), y=table.y, trials=table.trials)
        own = replace(own, weights=table.weights, status=table.status, target=table.target)
        unseen = model.inputs.unseen(own)[0]
        return np.where(unseen, np.nan, model.values(own, loss.needs).T).T, int(unseen.sum())
    except ParsimonyError:
        return None


def performance(
    study: Study, loss: Loss, rows: Sample, predicted: Floats, expected: Expectation | None
) -> Performance | None:
    """None if no row can be scored."""
    scored = ~np.isnan(predicted if predicted.ndim == 1 else predicted[:, 0])
    rows, predicted = rows.only(()).take(scored), predicted[scored]
    if not len(rows):
        return None
    if not loss.by_row:
        return _ranking_performance(loss, rows, predicted)
    losses = loss.rows(rows, predicted)
    if not (finite := np.isfinite(losses)).all():
        if expected is None:
            return None
        # One impossible outcome must not decide alone, so it counts as a very bad row and not as an infinite one.
        very_bad = expected.mean + _CHEBYSHEV * max(expected.se * np.sqrt(len(study.sample)), expected.mean)
        losses = np.where(finite, losses, losses[finite].max(initial=very_bad))
    keys = rows.group if unit_of(study.folds, rows) == "groups" else rows.rows
    if rows.context:  # the errors of one block share their origin's luck
        keys = np.asarray(rows.step) - steps_ahead(rows)
    units = ranks_of(keys)
    spread = score_by_units(losses, rows.prior_weights, units)
    margin = spread.se * float(scipy.stats.t.isf(_LEVEL, units.max())) if spread else np.inf
    return Performance(loss, len(rows), float(np.nan_to_num(np.average(losses, weights=rows.prior_weights))), margin)


def _ranking_performance(auc: Loss, rows: Sample, predicted: Floats) -> Performance | None:
    """The variance of an AUC is at most a quarter over the size of the smaller class."""
    if not np.isfinite(loss := auc.mean(rows, np.nan_to_num(predicted))):
        return None
    smaller = min(np.count_nonzero(rows.observed), np.count_nonzero(1 - rows.observed))
    return Performance(auc, len(rows), loss, float(scipy.stats.norm.isf(_LEVEL) * np.sqrt(0.25 / smaller)))


def is_too_lossy(found: Performance, expected: Expectation, factor: float, fitted_on: int) -> bool:
    """Beyond chance by the rows' own spread or, since a few wild rows inflate that, by the training rows'."""
    by_own_spread = np.hypot(found.margin, factor * expected.se * scipy.stats.norm.isf(_LEVEL))
    by_training = factor * _CHEBYSHEV * expected.se * np.sqrt(fitted_on / found.rows)
    tolerated = found.measure.tolerated(expected.mean, factor)
    return bool(factor and found.loss - tolerated > min(by_own_spread, by_training))


def wrong_risks(study: Study, rows: Sample, predicted: Floats) -> Iterator[Statement]:
    """For a censored time, whose Brier score seldom doubles even if the status is reversed or the unit changes."""
    if not (rows.target.risk_at and (factor := study.spec.hold.loss) and predicted.ndim > 1):
        return
    rows = rows.only(()).take(scored := np.flatnonzero(np.isfinite(predicted).all(axis=1)))
    if len(rows) < _FEWEST_FOLLOWED or (target := rows.target.as_far_as(rows)) is None:
        return
    predicted = target.first_parts(predicted[scored])
    actual, risks, least, _ = target.claims(rows, predicted, False)

    def is_positive(gaps: Floats, variance: float) -> bool:
        """Rows that happen to have no event have gaps that are all alike, so the variance has a floor."""
        return bool(
            gaps.mean() > scipy.stats.norm.isf(_ABSENT_BY_CHANCE) * np.sqrt(max(gaps.var(), variance) / len(gaps))
        )

    expected = float(risks.mean())
    low, high = (odds * expected / (odds * expected + 1 - expected) for odds in (1 / factor, factor))
    if is_positive(actual - high, least.mean()) or is_positive(low - actual, least.mean()):
        time = spelled(target.risk_at[-1])
        yield statement("held.risk", rows=len(rows), time=time, expected=expected, observed=float(actual.mean()))
    own, plain = (target.errors(rows, each) for each in (predicted, target.baseline(rows, rows)))
    if is_positive(own - _WORSE_THAN_NO_MODEL * plain, least.mean() * np.mean(risks**2)):
        yield statement("held.no-model", rows=len(rows), loss=float(own.mean()), plain=float(plain.mean()))


def changed_times(before: Job, after: Job) -> list[Statement]:
    """Without `risk_at` they follow the data, and `prediction` would quietly change its meaning."""
    old, new = (listing(map(spelled, job.risk_at), 20) for job in (before, after))
    return [statement("held.risk-at", before=old, now=new)] if old and new and old != new else []


def changed_classes(before: Job, after: Job) -> list[Statement]:
    """One stray label, or an extract that lacks one, would otherwise turn the job into another."""
    old, new = ({label.casefold() for label in job.classes or ()} for job in (before, after))
    if old == new or before.response.casefold() != after.response.casefold() or not (before.event or old):
        return []
    return [statement("held.classes", column=after.response, before=len(old) or 2, now=len(new) or 2)]


def too_few_rows(study: Study, document: Document) -> Iterator[Statement]:
    if len(study.complete) < study.spec.hold.rows * document.rows:
        yield statement("held.rows", rows=len(study.complete), before=document.rows)


def gone_levels(study: Study, document: Document) -> dict[str, tuple[list[str], float]]:
    """By column of the model, the levels whose absence is beyond chance, and their share of the training rows."""
    gone = {}
    for name, values in drift.watched(study, study.complete).items():
        profile = document.profiles.get(name)
        if name not in document.kinds or not (profile and profile.labels and isinstance(values, Labels)):
            continue
        present = {values.names[code].casefold() for code in np.unique(values.codes) if code >= 0}
        shares = np.array(profile.counts) / sum(profile.counts)
        absent = {
            label: share
            for label, share in zip(profile.labels, shares.tolist(), strict=False)
            if label.casefold() not in present and (1 - share) ** len(values.codes) < _ABSENT_BY_CHANCE
        }
        if 0 < study.spec.hold.levels <= sum(absent.values()):
            gone[name] = list(absent), sum(absent.values())
    return gone


def changed_columns(study: Study, document: Document) -> Iterator[Statement]:
    """Predictors that have gone missing, hold another kind of value, no longer vary, or seem to be in other units."""
    limits, table = study.spec.hold, study.complete
    if limits.levels:
        yield from _new_gaps(study, document)
    drifted = {found.column for found in drift.drifts(study, document, table) if found.drifted}
    for name, values in drift.watched(study, table).items():
        profile = document.profiles.get(name)
        if name not in document.kinds or name == document.job.response or profile is None:
            continue
        if isinstance(values, Labels) != (profile.labels is not None):
            if limits.levels and name not in study.spec.data.categorical:
                yield statement("held.kind", column=name)
        elif not isinstance(values, Labels) and name in drifted:
            values = values[np.isfinite(values)]
            if not len(values):
                continue
            if limits.levels and not np.ptp(values):
                yield statement("held.constant", column=name)
            elif limits.scale and (factor := _rescaling(profile.edges, profile.counts, values)) > limits.scale:
                yield statement("held.scale", column=name, factor=factor)


def _new_gaps(study: Study, document: Document) -> Iterator[Statement]:
    """Filled gaps cost no rows, so `max_dropped` bounds instead the rise in their share, in the new rows or in all."""
    is_new, trained = drift.new_rows(study, document)[0], document.rows
    allowed, turnover = min(study.spec.data.max_dropped, _MOST_NEW_GAPS), drift.turnover(study, document)
    for name, values in drift.watched(study, study.complete).items():
        if name not in document.kinds or name not in document.profiles:
            continue
        missing, before = gaps_in(values), drift.gaps_in_training(document, name)
        if not missing.any():
            continue
        # New rows may stand among the earlier ones, and then a rise in the whole table is charged to their share.
        for rows, share in ((missing[is_new], 1.0), (missing, turnover)):
            now = int(rows.sum())
            if not now or now / len(rows) - before / trained <= allowed * share:
                continue
            table = [[now, len(rows) - now], [before, trained - before]]
            if scipy.stats.fisher_exact(table, alternative="greater").pvalue < _ABSENT_BY_CHANCE:
                yield statement(
                    "held.gaps", column=name, share=now / len(rows), rows=len(rows), before=before / trained
                )
                break


def _rescaling(edges: list[float], counts: list[int], values: Floats) -> float:
    """By what factor the range between the training data's outer quantiles has grown or shrunk."""
    if len(edges) < 2:
        return 1.0
    middles = (np.cumsum(counts) - np.array(counts) / 2) / sum(counts)
    low, high = np.quantile(values, [middles[1], middles[-2]])
    ratio = float(high - low) / (edges[-1] - edges[0])
    return max(ratio, 1 / ratio) if ratio else 1.0
