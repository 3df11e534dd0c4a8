"""A design whose widest factor is kept as codes, and never spelled out as dummies."""

from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints, Labels
from prefect_parsimony.data.formulas import levels
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.formulas.evaluation import Evaluator
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.schema.formula.expressions import key_of

MANY_LEVELS = 64


@dataclass(frozen=True, eq=False)
class Coded:
    span: range
    """The factor's columns in the design."""
    codes: Ints
    """Per row, its level; -1 if training gave it none."""
    others: Floats
    """The design's matrix without the factor."""

    @classmethod
    def of(cls, design: Design, sample: Sample) -> "Coded | None":
        if (term := widest_factor(design)) is None:
            return None
        span, expression = design.spans()[term], design.blocks[term].term.factors[0].expression
        labels = Evaluator(sample.columns, design.learned).factor(expression)
        if not isinstance(labels, Labels):
            return None
        means = None if design.means is None else np.delete(design.means, span)
        rest = replace(design, blocks=design.blocks[:term] + design.blocks[term + 1 :], means=means)
        codes = levels.positions(labels, design.levels[key_of(expression)], design.strays(expression))
        return cls(span, codes, rest.matrix(sample))

    def means(self) -> Floats:
        """Of the design's columns, for rows that all have a level."""
        with np.errstate(all="ignore"):
            return np.insert(self.others.mean(axis=0), self.span.start, np.bincount(self.codes)[1:] / len(self.codes))


def widest_factor(design: Design) -> int | None:
    """The place of the main effect with the most levels, if they are many."""
    if not design.intercept or all(len(names) < MANY_LEVELS for names in design.levels.values()):
        return None
    sizes = {
        term: len(design.levels.get(key_of(block.term.factors[0].expression), ()))
        for term, block in enumerate(design.blocks)
        if block.margins == (True,)
    }
    term = max(sizes, key=sizes.__getitem__, default=None)
    return None if term is None or sizes[term] < MANY_LEVELS else term
