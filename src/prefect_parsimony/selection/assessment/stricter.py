"""The chosen model under the stricter folds that the table suggests."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.losses.summary import score_of
from prefect_parsimony.evaluation.resampling.suggestions import Suggestion
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.stricter import StricterFolds
from prefect_parsimony.selection.explanation.accuracy import accuracy
from prefect_parsimony.selection.explanation.tested import own_means
from prefect_parsimony.selection.study import Study

_CLEARLY = 1.2
_STANDARD_ERRORS = 1.5
_MOST_FOLDS = 0.8


def under_stricter_folds(study: Study, model: Model, usual: float) -> StricterFolds | None:
    """`usual` is the loss that the run would otherwise state. None if the table suggests no folds that can be used."""
    found = []
    for suggestion in study.suggestions:
        with suppress(Failure, SpecError):
            found.append(_tested(study, model, suggestion, usual))
    return max(filter(None, found), key=lambda each: (each.is_larger, each.loss.mean), default=None)


def optimistic_folds(found: StricterFolds | None, loss: str) -> Iterator[Finding]:
    if found and found.is_larger:
        names = [name if name.isidentifier() else json.dumps(name, ensure_ascii=False) for name in found.columns]
        yield finding(
            "warning",
            f"optimistic-folds.{found.remedy}",
            columns=listing(found.columns),
            setting=", ".join(names),
            measure=loss,
            loss=found.loss.mean,
            usual=found.usual,
        )


def _tested(study: Study, model: Model, suggestion: Suggestion, usual: float) -> StricterFolds | None:
    """The gap is taken on the same rows, since folds in time test only the later ones."""
    rows, sample, folds = suggestion.applied(study.sample, study.spec.cv.seed)
    strict, loss = replace(study, sample=sample, folds=folds), study.loss
    own = loss.by_fold(folds, sample, _predicted(strict, model)[None])
    kind = loss.by_fold(folds, sample, _predicted(study, model)[rows][None])
    score, gap = score_of(own, folds.sizes), score_of(own - kind, folds.sizes)
    if not (score and gap):
        return None
    tolerated = loss.tolerated(max(usual, score.mean - gap.mean), _CLEARLY)
    # One wild fold makes the standard error as large as the gap, however many others agree with it.
    is_steady = gap.mean > _STANDARD_ERRORS * gap.se or bool(np.mean(own > kind) >= _MOST_FOLDS)
    is_larger = score.mean > tolerated and is_steady
    measured = accuracy(strict, model, None) if is_larger else None
    return StricterFolds(
        remedy=suggestion.remedy,
        columns=list(suggestion.columns),
        loss=score,
        usual=usual,
        is_larger=is_larger,
        # The model's intervals come from the spec's folds, so their coverage under these would mislead.
        accuracy=measured and measured.model_copy(update={"coverage": None, "segments": []}),
    )


def _predicted(study: Study, model: Model) -> Floats:
    """What the loss needs, from the first repeat."""
    if study.loss.needs == "mean":
        return own_means(study, model)
    return np.asarray(model.out_of_fold(study.sample, study.folds.first(), study.loss.needs).predicted[0])
