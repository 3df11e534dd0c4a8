"""Which rows must stay in one fold beyond what `data.group` says: copies, and the units of `cv.together`."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Ints, ranks_of
from prefect_parsimony.data.detectors.copies import find_copies, first_equal
from prefect_parsimony.data.reading.table import Table
from prefect_parsimony.data.reading.unused import Unused
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.spec import Spec


def with_ties(spec: Spec, table: Table, sample: Sample) -> Sample:
    """With a time nothing more becomes a group, since groups are then the series along which lags run."""
    if table.unused is not None:  # runs of formats 1 and 2 are verified with the folds that they had
        sample = _with_copies(spec, table, sample)
    if sample.time is not None:
        return sample
    if spec.cv.together:
        units = first_equal((table.frame[name].take(sample.rows) for name in spec.cv.together), len(sample))
        return replace(sample, group=_linked(units, sample.group, sample.original), group_names=())
    if sample.group is None and sample.has_many_copies:
        return replace(sample, group=sample.original, groups_are_copies=True)
    return sample


def copied_rows(sample: Sample) -> Iterator[Finding]:
    if sample.original is not None:
        yield finding("note", "copied-rows", count=len(sample) - len(np.unique(sample.original)), rows=len(sample))


def _with_copies(spec: Spec, table: Table, sample: Sample) -> Sample:
    """Copies agree in all that a model sees. An id, a fold and a column that no candidate uses may differ."""
    roles = {name for key, name in spec.roles.items() if key not in ("data.id", "cv.column", "by")}
    seen = roles | {column.name for column in sample.columns}
    unused, rest = Unused.of(table, spec.data), [name for name in table.frame if name not in seen | {spec.cv.column}]

    def others() -> Iterator:
        yield from (table.frame[name].take(sample.rows) for name in rest)
        yield from (unused.comparable(name).take(sample.rows) for name in unused.names)

    compared = table.frame[[name for name in table.frame if name in seen]]
    is_whole = len(sample) == len(compared) and sample.time is None
    original = find_copies(compared if is_whole else compared.take(sample.rows), others())
    if original is None:
        return sample
    return replace(sample, original=original, fold=None if sample.fold is None else sample.fold[original])


def _linked(*partitions: Ints | None) -> Ints:
    """Rows that any chain of these partitions joins get one code."""
    first, *others = (ranks_of(each) for each in partitions if each is not None)
    for other in others:
        count = int(first.max()) + 1
        nodes = count + int(other.max()) + 1
        links = scipy.sparse.coo_array((np.ones(len(first)), (first, count + other)), shape=(nodes, nodes))
        first = scipy.sparse.csgraph.connected_components(links, directed=False)[1][first]
    return first
