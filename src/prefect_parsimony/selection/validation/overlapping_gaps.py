"""Gaps that nearly coincide, so that their flags together set a few rows apart and separate a model that has both."""

from dataclasses import replace

import numpy as np

from prefect_parsimony.data.arrays import Flags
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.formulas.evaluation import Evaluator
from prefect_parsimony.data.formulas.gaps import gaps_in
from prefect_parsimony.data.formulas.terms import Block, Term
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.protocols import HasFamily, ScoresInBulk
from prefect_parsimony.schema.formats import methods_of
from prefect_parsimony.schema.formula.expressions import Column, key_of
from prefect_parsimony.schema.formula.syntax import Factor
from prefect_parsimony.selection.validation.entries import Entry, with_blocks_as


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
    alike: dict[bytes, list[str]] = {}  # columns with the same gaps share one answer
    for key in sorted(holes, key=lambda key: -holes[key].sum()):
        alike.setdefault(holes[key].tobytes(), []).append(key)
    flags = {Column(f"gap in {key}"): holes[key].astype(float) for key, *_ in alike.values()}
    blocks = tuple(Block(Term((Factor(flag, flag.name),)), (True,)) for flag in flags)
    # Without random terms or a zero part's.
    alone = (model.other_blocks and HasFamily.of(model.engine).constant(model)) or model
    whole = replace(alone, blocks=blocks, intercept=True)
    scorer = ScoresInBulk.of(whole.engine).scorer(whole, replace(sample, columns={**flags}))

    def separates(member: Flags) -> bool:
        with methods_of(2):  # these fail on separation at once, and spare the costly penalised fit
            failure = scorer(member[None]).failures.of(0)
        return failure is not None and failure.code == "separation"

    member = np.ones(len(flags), dtype=bool)
    if separates(member):
        member[1:] = False
        for position in range(1, len(flags)):
            member[position] = True
            member[position] = not separates(member)
    return {key for keys, kept in zip(alike.values(), member, strict=True) if not kept for key in keys}
