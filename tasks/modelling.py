"""One task for each stage of a selection, and two for a whole one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

from prefect_parsimony.data.reading import Table
from prefect_parsimony.engines.pool import Lineup
from prefect_parsimony.production import jobs, selecting
from prefect_parsimony.production.jobs import SpecSource
from prefect_parsimony.production.segments import selecting as segments
from prefect_parsimony.production.segments import splitting
from prefect_parsimony.production.segments.summary import Outcome
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection import comparison, procedure, stacking
from prefect_parsimony.selection import lineup as lineups
from prefect_parsimony.selection import replays as replaying
from prefect_parsimony.selection.assessment import assess as assessing
from prefect_parsimony.selection.decision import confirmation
from prefect_parsimony.selection.decision import optimism as optimisms
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.decision.scoreboard import Scoreboard, SearchOptimism
from prefect_parsimony.selection.procedure import Data
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.validation import validate as validating
from prefect_parsimony.selection.work import batches
from prefect_parsimony.selection.work.batches import Batch, Scored, Validated
from prefect_parsimony.tasks.decorator import stage_task

if TYPE_CHECKING:
    from pandera.pandas import DataFrameSchema


@stage_task
def read(spec: SpecSource, data: Data = None, schema: DataFrameSchema | None = None) -> Table:
    """Read the columns that the spec and the schema use, from `data` or else from the spec's source."""
    return procedure.read(Spec.load(spec), data, schema)


@stage_task
def validate(spec: SpecSource, table: Table, schema: DataFrameSchema | None = None) -> Study:
    """Check the red lines and the data contract, and make the folds."""
    spec = Spec.load(spec)
    if spec.by:
        raise SpecError("A spec with `by` has a study for each segment. Check its table with the task `split`.")
    return validating.validate(spec, table, schema)


@stage_task
def split(spec: SpecSource, table: Table, schema: DataFrameSchema | None = None) -> splitting.Split:
    """Check what the segments of a spec with `by` share, and find each one's rows."""
    return splitting.split(Spec.load(spec), table, schema)


@stage_task
def select_segments(split: splitting.Split, batch: segments.SegmentBatch) -> list[Outcome]:
    """The whole procedure for each of a batch of segments."""
    return segments.select_segments(split, batch)


@stage_task
def line_up(study: Study) -> Lineup:
    """List the candidates, after any stepwise search."""
    return lineups.line_up(study)


@stage_task
def criteria(study: Study, batch: Batch) -> Scored:
    """Fit a batch of candidates on all rows, for their likelihoods."""
    return batches.score(study, batch)


@stage_task
def cross_validate(study: Study, batch: Batch) -> Validated:
    """Score a batch of candidates on the shared folds."""
    return batches.cross_validate(study, batch)


@stage_task
def repeat_search(study: Study, plan: optimisms.SearchInFold) -> optimisms.FoldOptimism:
    """Repeat a search on one fold's training rows, to see how far its pick is flattered."""
    return optimisms.repeat_search(study, plan)


@stage_task
def stack(study: Study, plan: stacking.StackPlan) -> stacking.Stacked:
    """Learn the shares of an average's parts."""
    return stacking.stack(study, plan)


@stage_task
def confirm(
    study: Study,
    lineup: Lineup,
    fits: list[Scored],
    losses: list[Validated],
    optimism: Mapping[int, SearchOptimism] | None = None,
) -> Scoreboard:
    """Check that every fit used the same rows and the same response."""
    return confirmation.confirm(study, lineup, fits, losses, optimism)


@stage_task
def decide(study: Study, board: Scoreboard) -> Decision:
    """Apply the rules."""
    return confirmation.decide(study, board)


@stage_task
def replay(study: Study, batch: replaying.ReplayBatch) -> list[replaying.Replayed]:
    """Repeat the whole procedure on some parts of the rows."""
    return replaying.replay(study, batch)


@stage_task
def assess(study: Study, decision: Decision, replays: list[replaying.Replayed]) -> assessing.Assessment:
    """Say how far the choice can be trusted."""
    return assessing.assess(study, decision, replays)


@stage_task
def build_record(study: Study, decision: Decision, assessment: assessing.Assessment) -> Record:
    """Gather what decision.json holds."""
    return selecting.build_record(study, decision, assessment)


@stage_task
def select(spec: SpecSource, data: Data = None, schema: DataFrameSchema | None = None) -> Record:
    """A whole selection as one task. It writes nothing."""
    return jobs.select(spec, data, schema=schema)


@stage_task
def compare(
    fits: Mapping[str, Any] | Iterable[Any], goal: Literal["predict", "explain"] = "predict", name: str = "comparison"
) -> Record:
    """Check and rank fitted statsmodels results."""
    return comparison.compare(fits, goal=goal, name=name)
