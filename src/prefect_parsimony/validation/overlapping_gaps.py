"""Gaps that nearly coincide, so that their flags together set a few rows apart and separate a model that has both."""

from dataclasses import replace

import numpy as np

from prefect_parsimony.core.arrays import Flags
from prefect_parsimony.core.model import Model
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.formulas.design import Design
from prefect_parsimony.formulas.evaluation import Evaluator
from prefect_parsimony.formulas.expressions import Column, key_of
from prefect_parsimony.formulas.gaps import gaps_in
from prefect_parsimony.formulas.syntax import Factor
from prefect_parsimony.formulas.terms import Block, Term
from prefect_parsimony.validation.entries import Entry, with_blocks_as


def without_separating_marks(entries: list[Entry], sample: Sample) -> list[Entry]:
    """The candidates of a search share their columns, so this is settled once, as separation itself is."""
    if sum(gaps_in(values).any() for values in sample.columns.values()) < 2:
        return entries
    unmarked = frozenset[str]()
    for model in {entry.model.blocks: entry.model for entry in entries}.values():
        if any(block.fills and block.can_separate for block in model.blocks):
            unmarked |= _separating(with_blocks_as(model, unmarked=unmarked), sample)
    return [
        replace(entry, model=with_blocks_as(entry.model, unmarked=unmarked))
        if unmarked and any(block.can_separate for block in entry.model.all_blocks)
        else entry
        for entry in entries
    ]


def _separating(model: Model, sample: Sample) -> set[str]:
    """Marks join a model of nothing else, those of the most gaps first. These are the ones that make it separate."""
    evaluator = Evaluator(sample.columns, {})
    holes = {key_of(each): gaps_in(evaluator.factor(each)) for each in Design.marked(model.blocks, sample)}
    if len(holes) < 2:
        return set()
    keys = sorted(holes, key=lambda key: -holes[key].sum())
    flags = {Column(f"gap in {key}"): holes[key].astype(float) for key in keys}
    blocks = tuple(Block(Term((Factor(flag, flag.name),)), (True,)) for flag in flags)
    marks = replace(sample, columns={**sample.columns, **flags})  # random terms and zero parts keep their columns
    scorer = model.engine.scorer(replace(model, blocks=blocks, intercept=True), marks)

    def separates(member: Flags) -> bool:
        fits = scorer(member[None])
        failure = fits.failures.of(0)  # before format 3 it was one
        return bool(fits.separated[0]) if failure is None else failure.code == "separation"

    member = np.ones(len(keys), dtype=bool)
    if separates(member):
        member[1:] = False
        for position in range(1, len(keys)):
            member[position] = True
            member[position] = not separates(member)
    return {key for key, kept in zip(keys, member, strict=True) if not kept}
