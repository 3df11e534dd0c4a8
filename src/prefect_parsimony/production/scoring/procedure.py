"""From a spec to its written scores: every row is predicted and checked before the first is written."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

from prefect_parsimony.data.reading.cells import Cells
from prefect_parsimony.data.reading.sources import Data
from prefect_parsimony.production.history import History, Provenance, StorageError
from prefect_parsimony.production.loading import is_behind, load_model
from prefect_parsimony.production.models.segmented import SegmentedModel
from prefect_parsimony.production.scoring.batch import AnyModel, read_batch
from prefect_parsimony.production.scoring.destination import destination_of
from prefect_parsimony.production.scoring.health import Health
from prefect_parsimony.production.scoring.layout import SCORED_AT, key_columns
from prefect_parsimony.production.scoring.outcome import BrokenBatch, Scoring
from prefect_parsimony.production.scoring.scorer import BatchScorer
from prefect_parsimony.production.scoring.shadow import write_shadow
from prefect_parsimony.production.scoring.shadowing import Shadowing
from prefect_parsimony.production.scoring.spool import Spool
from prefect_parsimony.schema.errors import SpecError, suggestion
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.spec import Spec


def score_batch(
    spec: Spec, history: History, data: Data = None, *, force: bool = False, tell: Callable[[str], object] = str
) -> Scoring:
    """`force` writes a batch that only looks suspect. `tell` hears of each step."""
    keys, destination = key_columns(spec), destination_of(spec)
    if spec.horizon and spec.require_scoring().reasons:
        raise SpecError("scoring.reasons: a forecast builds on earlier forecasts, so it has no reasons of its own.")
    history.claim(spec, Provenance.of(spec, None))
    model = load_model(history.place)
    destination.check(keys)
    outcome = Scoring(spec.name, model.version, datetime.now(UTC), str(destination))
    health, shadow = Health(spec, _labels(model)), Shadowing(spec, history, outcome)
    scorer, counts = BatchScorer(spec, model, health), Counter[str]()
    _check_names(spec, model)
    as_text = {*spec.data.categorical, spec.by, spec.data.group}
    with closing(Spool(keys, [key for key in keys if key not in as_text])) as spool:
        tell("Scoring")
        try:
            for cells in _chunks(spec, data, whole=scorer.needs_other_rows or shadow.needs_other_rows):
                counts.update(skipped=cells.skipped.total() - cells.skipped["listed"] if cells else 0)
                if len(rows := scorer.rows(cells)):
                    spool.add(rows.assign(**{SCORED_AT: outcome.scored_at}))
                    shadow.add(cells, rows)
                    counts.update(blank=int(rows["prediction"].isna().sum()))
                    counts.update(filled=int(rows["filled"].sum()), capped=int(rows["capped"].sum()))
            if repeats := spool.repeats():
                raise BrokenBatch("duplicate-id", f"{listing(keys)} repeats in {repeats:,} rows.", keys[-1])
            holds = health.holds()
            if spool.rows and counts["blank"] == spool.rows and (force or not holds):
                raise BrokenBatch("no-predictions", "No row has all that the model needs for a prediction.")
        except BrokenBatch as broken:
            return replace(outcome, holds=(broken.hold,))
        if not spool.rows or (holds and not force):
            return replace(outcome, holds=holds)
        tell("Writing the scores")
        destination.write(spool)
    warnings = [f"Written by force: {hold.message}" for hold in holds] + scorer.warnings
    if counts["skipped"]:
        warnings.append(f"Lines that look like totals, notes or headers were not scored: {counts['skipped']:,}.")
    if spec.horizon and is_behind(history.place, model.version):
        warnings.append("The model is not the latest run's, so the forecasts start where an earlier run's data ended.")
    if compared := shadow.result():
        try:
            write_shadow(history, compared)
        except StorageError as error:
            warnings.append(f"The comparison with the waiting model was not kept. {error}")
    outcome = replace(outcome, rows=spool.rows, blank=counts["blank"], filled=counts["filled"], capped=counts["capped"])
    return replace(outcome, warnings=tuple(warnings), shadow=compared)


def _chunks(spec: Spec, data: Data, *, whole: bool) -> Iterator[Cells | None]:
    """A forecast may need no table."""
    if spec.horizon and data is None and not spec.require_scoring().has_source:
        return iter([None])
    return read_batch(spec, data, whole=whole)


def _labels(model: AnyModel) -> set[str]:
    """Those of the segments that training saw."""
    if not isinstance(model, SegmentedModel):
        return set()
    return {*model.labels, *(model.record.segments.labels if model.record.segments else ())}


def _check_names(spec: Spec, model: AnyModel) -> None:
    if (unchecked := spec.require_scoring().unchecked) and (source := model.record.data):
        names = [column.name for column in source.columns]
        for name in set(unchecked) - {*names, spec.by}:
            raise SpecError(f"scoring.unchecked: the job has no column {name!r}.{suggestion(name, names)}")
