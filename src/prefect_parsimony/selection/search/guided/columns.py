"""The design matrix of all of a search's terms."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.conditioning import Scaling
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.formulas.terms import Block
from prefect_parsimony.data.sample import Sample

_CONSTANT = 1e-12


@dataclass(frozen=True, eq=False)
class Columns:
    matrix: Floats
    """Without the intercept. Each column is scaled, and centred if the model has an intercept."""
    widths: Ints
    """Per term."""
    intercept: bool

    @classmethod
    def of(cls, blocks: tuple[Block, ...], intercept: bool, sample: Sample) -> "Columns":
        """Raises `Failure` if a column overflows."""
        design, matrix = Design.learn(blocks, intercept, sample)
        scaling = Scaling.fit_in_place(matrix, intercept)
        matrix[:, scaling.spread <= _CONSTANT * np.abs(scaling.centre)] = 0  # scaling would magnify its rounding
        return cls(matrix[:, int(intercept) :], np.array([len(span) for span in design.spans()], dtype=int), intercept)

    @cached_property
    def terms(self) -> Ints:
        """Per column, its term."""
        return np.repeat(np.arange(len(self.widths)), self.widths)

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.widths) - self.widths

    def joined(self, other: "Columns") -> "Columns":
        matrix = np.vstack([self.matrix.T, other.matrix.T]).T
        return Columns(matrix, np.append(self.widths, other.widths), self.intercept)

    def of_term(self, term: int) -> Floats:
        return self.matrix[:, self.starts[term] : self.starts[term] + self.widths[term]]

    def design(self, member: Flags) -> Floats:
        """A new matrix of the set's columns, after the intercept."""
        return np.vstack([np.ones((int(self.intercept), len(self.matrix))), self.matrix.T[member[self.terms]]]).T
