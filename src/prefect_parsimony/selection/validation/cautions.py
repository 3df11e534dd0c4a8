"""Findings about the rows of a study that stop nothing."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from prefect_parsimony.data.arrays import Labels
from prefect_parsimony.data.formulas.design import label_factors
from prefect_parsimony.data.formulas.levels import MISSING, groups_of
from prefect_parsimony.data.formulas.terms import Block
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.formula.expressions import columns_of
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.selection.validation.entries import Entry

SMALL_SAMPLE = 100
CHECKS = ("small-sample", "unseen-level", "duplicate-model", "many-levels")
_MANY_LEVELS = 100
_ROWS_PER_LEVEL = 200


def cautions(entries: list[Entry], blocks: tuple[Block, ...], sample: Sample, folds: Folds) -> Iterator[Finding]:
    if len(sample) < SMALL_SAMPLE:
        yield finding("warning", "small-sample", rows=len(sample))

    names = {factor.expression: factor.label for block in blocks for factor in block.term.factors}
    fixed = tuple(block for block in blocks if not block.grouping)
    grouped = {column for block in blocks if block.grouping for column in block.term.columns}
    for expression, labels in label_factors(fixed, sample.columns).items():
        count = len(np.unique(labels.codes))
        if (
            count >= _MANY_LEVELS
            and len(sample) < _ROWS_PER_LEVEL * count
            and grouped.isdisjoint(columns_of(expression))
        ):
            yield finding("warning", "many-levels", column=names[expression], levels=count, rows=len(sample))
    for expression, labels in label_factors(tuple(b for b in fixed if not b.rare_labels), sample.columns).items():
        if not grouped.isdisjoint(columns_of(expression)):  # the labels of groups stay out of the record
            continue
        lacking, levels = folds.unseen(Labels(groups_of(labels), (*labels.names, MISSING)))
        levels[-1] = False
        if levels.any():
            shown = listing(labels.names[level] for level in np.flatnonzero(levels))
            yield finding("warning", "unseen-level", column=names[expression], labels=shown, count=int(lacking.sum()))

    alike = defaultdict(list)
    for entry in entries:
        if not entry.spec.search:
            alike[entry.model.identity].append(entry.label)
    for twins in [names for names in alike.values() if len(names) > 1][:5]:
        yield finding("note", "duplicate-model", names=listing(twins))
