"""Work cut into batches that any thread or worker can take, and the stages that run one."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Ints
from prefect_parsimony.engines.pool import Lineup, Pool
from prefect_parsimony.engines.protocols import ScoresInBulk, fit_cost
from prefect_parsimony.evaluation.scores import Fits, Losses
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.work.cost import is_screened, validates_in_bulk

_SUBSETS_PER_BATCH = 2**16
_MOST_BATCHES = 32  # of one pool; a task costs milliseconds, and each batch builds the design again
_SHARING_SPLINES = 16  # candidates; each batch learns every fold's splines again
_FITS_PER_BATCH = 2_000


@dataclass(frozen=True, eq=False)
class Batch:
    candidates: Ints
    """Their numbers in the lineup."""
    pool: Pool

    @property
    def size(self) -> int:
        return len(self.candidates)

    @property
    def key(self) -> str:
        content = (
            self.pool.whole.identity.encode() + self.candidates.tobytes() + np.packbits(self.pool.members).tobytes()
        )
        return hashlib.sha256(content).hexdigest()[:24]


@dataclass(frozen=True, eq=False)
class Scored:
    candidates: Ints
    fits: Fits


@dataclass(frozen=True, eq=False)
class Validated:
    candidates: Ints
    losses: Losses


def cut(study: Study, pool: Pool, start: int, members: Ints, *, folds: int) -> Iterator[Batch]:
    """The cuts depend on the job alone, so that any task runner gives the same record."""
    if ScoresInBulk.of(pool.engine).scores_in_bulk(pool) if folds == 1 else validates_in_bulk(study, pool):
        size = _SUBSETS_PER_BATCH * max(len(study.sample) // 50_000, 1)
    else:
        each = folds * max(fit_cost(pool.narrowed.whole, len(study.sample)), 1)
        size = max(int(_FITS_PER_BATCH // each), -(-len(members) // _MOST_BATCHES), 1)
        size = max(size, min(len(members) // 2, ScoresInBulk.of(pool.engine).fewest_per_batch))
        if pool.search == "subsets" and any(block.learns_its_span for block in pool.whole.blocks):
            size = max(size, min(len(members) // 2, _SHARING_SPLINES))
    for first in range(0, len(members), size):
        some = members[first : first + size]
        yield Batch(start + some, pool.part(some))


def criteria_batches(study: Study, lineup: Lineup) -> list[Batch]:
    return [batch for pool, at in lineup for batch in cut(study, pool, at.start, np.arange(len(pool)), folds=1)]


def cv_batches(study: Study, lineup: Lineup) -> list[Batch]:
    """For every candidate but those of a screened search, which wait for their criteria."""
    return [
        batch
        for pool, at in lineup
        if not is_screened(study, pool)
        for batch in cut(study, pool, at.start, np.arange(len(pool)), folds=study.folds.sizes.size)
    ]


def score(study: Study, batch: Batch) -> Scored:
    return Scored(batch.candidates, study.evaluator.score(batch.pool))


def cross_validate(study: Study, batch: Batch) -> Validated:
    return Validated(batch.candidates, study.evaluator.fold_losses(batch.pool))
