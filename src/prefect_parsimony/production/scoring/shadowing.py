"""Scoring a batch with the waiting model too."""

import pandas as pd

from prefect_parsimony.data.reading.cells import Cells
from prefect_parsimony.production.history import History, Snapshot
from prefect_parsimony.production.history.snapshot import WHOLE
from prefect_parsimony.production.history.versions import ModelVersion
from prefect_parsimony.production.models.segmented import SegmentedModel
from prefect_parsimony.production.scoring.comparison import Comparison
from prefect_parsimony.production.scoring.layout import key_columns
from prefect_parsimony.production.scoring.outcome import BrokenBatch, Scoring
from prefect_parsimony.production.scoring.scorer import BatchScorer
from prefect_parsimony.production.scoring.shadow import Shadow
from prefect_parsimony.schema.errors import ParsimonyError
from prefect_parsimony.schema.record.versions import proposal_of
from prefect_parsimony.schema.spec import Spec


class Shadowing:
    """The waiting model scores the same chunks. Whatever goes wrong with it, the batch goes on."""

    def __init__(self, spec: Spec, history: History, outcome: Scoring) -> None:
        self._spec, self._comparison = spec, Comparison()
        self._scorer: BatchScorer | None = None
        self._shadow: Shadow | None = None
        snapshot = Snapshot.of(history)
        if not spec.require_scoring().shadow or not (waiting := snapshot.waiting):
            return
        run, models = next(iter(waiting.values())), {label: ModelVersion(own, True) for label, own in waiting.items()}
        self._shadow = Shadow(version=proposal_of(run.id), against=outcome.version, scored_at=outcome.scored_at)
        self._waiting = set(waiting)
        try:
            if spec.by and WHOLE not in models:
                loaders = {label: each.model for label, each in models.items()}
                versions = {label: each.id for label, each in models.items()}
                self._scorer = BatchScorer(spec, SegmentedModel(spec.by, loaders, snapshot.latest.record, versions))
            else:
                self._scorer = BatchScorer(spec, next(iter(models.values())).model())
        except ParsimonyError:
            self._fail("Its files do not load here, or it is of another job.")

    @property
    def needs_other_rows(self) -> bool:
        return self._scorer is not None and self._scorer.needs_other_rows

    def add(self, cells: Cells | None, before: pd.DataFrame) -> None:
        if self._scorer is None:
            return
        try:
            after = self._scorer.rows(cells)
        except BrokenBatch as broken:
            self._fail(broken.hold.message)
            return
        except ParsimonyError:
            self._fail("It is of another job than the spec's.")
            return
        if self._spec.horizon:  # a later model's forecasts start later, so only some times are shared
            keys = key_columns(self._spec)
            before, after = (rows.set_index(keys, drop=False) for rows in (before, after))
            before = before[before.index.isin(after.index)]
            after = after.reindex(before.index)
        by = self._spec.by
        segments = before.groupby(before[by].to_numpy()).indices if by else {WHOLE: slice(None)}
        for label in self._waiting & set(segments):
            self._comparison.add(label, before.iloc[segments[label]], after.iloc[segments[label]])

    def result(self) -> Shadow | None:
        if self._shadow is None or self._shadow.fault:
            return self._shadow
        segments = self._comparison.by_segment() if self._spec.by else {}
        return self._shadow.model_copy(update={"overall": self._comparison.overall(), "segments": segments})

    def _fail(self, fault: str) -> None:
        assert self._shadow is not None
        self._scorer, self._shadow = None, self._shadow.model_copy(update={"fault": fault})
