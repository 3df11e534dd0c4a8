"""The strata of a Cox model: the combinations of levels that its training rows have."""

from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints, Labels
from prefect_parsimony.data.formulas import levels
from prefect_parsimony.data.formulas.design import Design, users_of
from prefect_parsimony.data.formulas.evaluation import Evaluator
from prefect_parsimony.data.formulas.terms import Block
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.schema.formula.expressions import key_of


@dataclass(frozen=True, eq=False)
class Strata:
    design: Design
    """Of the `strata()` terms, of which there may be none."""
    combinations: Ints
    """Per stratum, its level of each factor."""

    @classmethod
    def learn(cls, blocks: tuple[Block, ...], sample: Sample, *, sort: bool = False) -> tuple["Strata", Ints]:
        """With each row's stratum."""
        design = Design.with_levels(blocks, True, sample, sort=sort)
        positions = _positions(design, sample)
        _, firsts, codes = np.unique(_keys(design, positions), return_index=True, return_inverse=True)
        return cls(design, positions[firsts]), codes

    def of(self, sample: Sample) -> Ints:
        """Each row's stratum, or -1 if training had none like it."""
        known, keys = (_keys(self.design, each) for each in (self.combinations, _positions(self.design, sample)))
        places = np.minimum(known.searchsorted(keys), len(known) - 1)
        return np.where(known[places] == keys, places, -1)

    def joined(self, fixed: Design) -> Design:
        """The design of the fixed terms, which also holds what these learned, since that is the one that is stored."""
        return replace(fixed, learned=self.design.learned | fixed.learned, levels=self.design.levels | fixed.levels)


def with_average(baselines: Floats, codes: Ints) -> Floats:
    """The strata's cumulative hazards and then their mean over the rows, which serves a stratum that is unknown."""
    shares = np.bincount(codes) / len(codes)
    return np.concatenate([baselines, (shares @ baselines)[..., None, :]], axis=-2)


def _positions(design: Design, sample: Sample) -> Ints:
    evaluator, factors = Evaluator(sample.columns, design.learned), users_of(design.blocks)
    positions = np.empty((len(sample), len(factors)), dtype=int)
    for column, expression in zip(positions.T, factors, strict=True):
        labels = evaluator.factor(expression)
        assert isinstance(labels, Labels)
        column[:] = levels.positions(labels, design.levels[key_of(expression)], design.strays(expression))
    return positions


def _keys(design: Design, positions: Ints) -> Floats:
    keys = np.zeros(len(positions))
    for column, expression in zip(positions.T, users_of(design.blocks), strict=True):
        keys = keys * (len(design.levels[key_of(expression)]) + 1) + column + 1
    return keys
