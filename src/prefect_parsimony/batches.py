"""Work cut into batches that any thread or worker can take, and the stages that run one."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from prefect_parsimony import limits
from prefect_parsimony.arrays import Ints
from prefect_parsimony.errors import SpecError
from prefect_parsimony.formulas.terms import columns_in
from prefect_parsimony.models.pool import Lineup, Pool
from prefect_parsimony.sample import Stamp
from prefect_parsimony.scoring.cross_validation import fold_losses, needs_no_rows
from prefect_parsimony.scoring.likelihoods import scorer_for
from prefect_parsimony.scoring.results import Fits, Losses
from prefect_parsimony.study import Study

ALWAYS_CROSS_VALIDATED = 256
SCREENING_BUDGET = 25_600  # fits: candidates times folds

_SUBSETS_PER_BATCH = 2**16
_MOST_BATCHES = 32  # of one pool; a task costs milliseconds, and each batch builds the design again
_ROWS_FITTED_PER_BATCH = 500_000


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
    stamp: Stamp
    fits: Fits


@dataclass(frozen=True, eq=False)
class Validated:
    candidates: Ints
    stamp: Stamp
    losses: Losses


def is_screened(study: Study, pool: Pool) -> bool:
    """Whether only a shortlist of the pool is cross-validated."""
    family = pool.whole.family
    if (
        pool.search != "subsets"
        or needs_no_rows(pool, study.loss)
        or not (family and family.has_likelihood(study.sample))
    ):
        return False
    return len(pool) > ALWAYS_CROSS_VALIDATED and len(pool) * study.folds.sizes.size > SCREENING_BUDGET


def check_size(study: Study) -> None:
    pools = [entry for entry in study.entries if isinstance(entry, Pool) and not is_screened(study, entry)]
    candidates, folds = sum(map(len, pools)), study.folds.sizes.size
    if candidates * folds > limits.FOLD_LOSSES:
        raise SpecError(
            f"{candidates:,} candidates in {folds:,} folds make {candidates * folds:,} fold losses, past the limit of "
            f"{limits.FOLD_LOSSES:,}. Lower `cv.folds` or `cv.repeats`, or shrink the search with `max_terms`."
        )


def cut(study: Study, pool: Pool, start: int, members: Ints, *, folds: int) -> Iterator[Batch]:
    """The cuts depend on the job alone, so that any task runner gives the same record."""
    family = pool.whole.family
    if needs_no_rows(pool, study.loss) or (folds == 1 and family and family.least_squares):
        size = _SUBSETS_PER_BATCH * max(len(study.sample) // 50_000, 1)
    else:
        size = max(_ROWS_FITTED_PER_BATCH // (max(len(study.sample), 1_000) * folds), -(-len(members) // _MOST_BATCHES))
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
    sample = study.sample.only(columns_in(batch.pool.whole.blocks))
    return Scored(batch.candidates, sample.stamp(), scorer_for(batch.pool.whole, sample)(batch.pool.members))


def cross_validate(study: Study, batch: Batch) -> Validated:
    sample = study.sample.only(columns_in(batch.pool.whole.blocks))
    return Validated(batch.candidates, sample.stamp(), fold_losses(batch.pool, sample, study.folds, study.loss))
