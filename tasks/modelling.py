"""One task for each stage of a selection, and two for a whole one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

import prefect_parsimony
from prefect_parsimony.production import stages
from prefect_parsimony.production.segments import selecting, splitting
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.tasks.decorator import stage_task

if TYPE_CHECKING:
    import pandas as pd
    from pandera.pandas import DataFrameSchema

    from prefect_parsimony.data.reading import Table
    from prefect_parsimony.engines.pool import Lineup
    from prefect_parsimony.schema.record import Record
    from prefect_parsimony.selection.assessment.assess import Assessment
    from prefect_parsimony.selection.decision.choice import Decision
    from prefect_parsimony.selection.decision.optimism import FoldOptimism, SearchInFold
    from prefect_parsimony.selection.decision.scoreboard import Scoreboard, SearchOptimism
    from prefect_parsimony.selection.replays import ReplayBatch, Replayed
    from prefect_parsimony.selection.study import Study
    from prefect_parsimony.selection.work.batches import Batch, Scored, Validated

SpecSource = Spec | Mapping[str, Any] | str | PathLike[str]


@stage_task
def read(
    spec: SpecSource, data: pd.DataFrame | str | PathLike[str] | None = None, schema: DataFrameSchema | None = None
) -> Table:
    """Read the columns that the spec and the schema use, from `data` or else from the spec's source."""
    return stages.read(Spec.load(spec), data, schema)


@stage_task
def validate(spec: SpecSource, table: Table, schema: DataFrameSchema | None = None) -> Study:
    """Check the red lines and the data contract, and make the folds."""
    spec = Spec.load(spec)
    if spec.by:
        raise SpecError("A spec with `by` has a study for each segment. Check its table with the task `split`.")
    return stages.validate(spec, table, schema)


@stage_task
def split(spec: SpecSource, table: Table, schema: DataFrameSchema | None = None) -> splitting.Split:
    """Check what the segments of a spec with `by` share, and find each one's rows."""
    return splitting.split(Spec.load(spec), table, schema)


@stage_task
def select_segments(split: splitting.Split, batch: selecting.Batch) -> list[selecting.Outcome]:
    """The whole procedure for each of a batch of segments."""
    return selecting.select_segments(split, batch)


@stage_task
def line_up(study: Study) -> Lineup:
    """List the candidates, after any stepwise search."""
    return stages.line_up(study)


@stage_task
def criteria(study: Study, batch: Batch) -> Scored:
    """Fit a batch of candidates on all rows, for their likelihoods."""
    return stages.score(study, batch)


@stage_task
def cross_validate(study: Study, batch: Batch) -> Validated:
    """Score a batch of candidates on the shared folds."""
    return stages.cross_validate(study, batch)


@stage_task
def repeat_search(study: Study, plan: SearchInFold) -> FoldOptimism:
    """Repeat a search on one fold's training rows, to see how far its pick is flattered."""
    return stages.repeat_search(study, plan)


@stage_task
def confirm(
    study: Study,
    lineup: Lineup,
    fits: list[Scored],
    losses: list[Validated],
    optimism: Mapping[int, SearchOptimism] | None = None,
) -> Scoreboard:
    """Check that every fit used the same rows and the same response."""
    return stages.confirm(study, lineup, fits, losses, optimism)


@stage_task
def decide(study: Study, board: Scoreboard) -> Decision:
    """Apply the rules."""
    return stages.decide(study, board)


@stage_task
def replay(study: Study, batch: ReplayBatch) -> list[Replayed]:
    """Repeat the whole procedure on some parts of the rows."""
    return stages.replay(study, batch)


@stage_task
def assess(study: Study, decision: Decision, replays: list[Replayed]) -> Assessment:
    """Say how far the choice can be trusted."""
    return stages.assess(study, decision, replays)


@stage_task
def build_record(study: Study, decision: Decision, assessment: Assessment) -> Record:
    """Gather what decision.json holds."""
    return stages.build_record(study, decision, assessment)


@stage_task
def select(
    spec: SpecSource, data: pd.DataFrame | str | PathLike[str] | None = None, schema: DataFrameSchema | None = None
) -> Record:
    """A whole selection as one task. It writes nothing."""
    return prefect_parsimony.select(Spec.load(spec), data=data, schema=schema)


@stage_task
def compare(
    fits: Mapping[str, Any] | Iterable[Any], goal: Literal["predict", "explain"] = "predict", name: str = "comparison"
) -> Record:
    """Check and rank fitted statsmodels results."""
    return prefect_parsimony.compare(fits, goal=goal, name=name)
