"""A validated job: all that the later stages need, and nothing that they could still refuse."""

import hashlib
from dataclasses import dataclass
from importlib.metadata import version

import pandas as pd

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample, digest
from prefect_parsimony.data.targets.cap import Cap
from prefect_parsimony.data.times.timeline import Timeline
from prefect_parsimony.engines.search import CandidateSearch, PoolEvaluator
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.resampling.suggestions import Suggestion
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.data import Response, Rows, Source
from prefect_parsimony.schema.spec import Spec


@dataclass(frozen=True)
class Preamble:
    """What a record says of a job whether or not it ends in a choice."""

    spec: Spec
    source: Source
    rows: Rows
    response: Response
    findings: tuple[Finding, ...]
    checked: frozenset[str]
    """The codes of the checks that have run."""


@dataclass(frozen=True, eq=False, repr=False)
class Study(Preamble):
    sample: Sample
    """The rows that take part in the choice."""
    holdout: Sample | None
    complete: Sample
    """All usable rows, the held-out and spare ones included."""
    folds: Folds
    loss: Loss
    searches: tuple[CandidateSearch, ...]
    timeline: Timeline | None
    frame: pd.DataFrame
    """The table as it was read, from which an earlier run's model builds its own columns."""
    suggestions: tuple[Suggestion, ...] = ()
    """Stricter folds under which the chosen model is tested again."""
    recorded: Record | None = None
    """The run that is being verified. It is assessed as fully as it was then, whatever that would cost today."""
    free_searches: tuple[CandidateSearch, ...] = ()
    """Under `monotone`, the same searches without it."""

    @property
    def giveaways(self) -> tuple[str, ...]:
        """The predictors that seem to give the answer away."""
        return tuple(str(found.facts["column"]) for found in self.findings if found.code == "response-leak")

    @property
    def evaluator(self) -> PoolEvaluator:
        return PoolEvaluator(self.sample, self.folds, self.loss)

    def cap(self, training: Sample) -> Cap | None:
        return self.sample.target.cap(training) if self.spec.cap_predictions else None

    def as_served(self, predicted: Floats, training: Sample, rows: Sample) -> Floats:
        """What the loss needs, as a stored model would give it."""
        cap = self.cap(training) if self.loss.needs == "mean" else None
        return cap.applied(predicted, rows) if cap else predicted

    @property
    def fingerprint(self) -> str:
        parts = (self.spec.fingerprint(), self.source.fingerprint, version("prefect-parsimony"))
        copies = () if self.complete.original is None else (digest(self.complete.original),)  # other columns show some
        return hashlib.sha256(" ".join(parts + copies).encode()).hexdigest()

    def __repr__(self) -> str:
        return f"<Study {self.spec.name}: {len(self.sample):,} rows>"
