"""The one place where terms become a design matrix."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate, pairwise, product
from typing import Protocol

import numpy as np

from prefect_parsimony.core.arrays import Floats, Labels, Values
from prefect_parsimony.formulas import bases
from prefect_parsimony.formulas.evaluation import Evaluator
from prefect_parsimony.formulas.expressions import MANY_COLUMNS, Call, Column, Expression, key_of, without_degree
from prefect_parsimony.formulas.terms import Block, gives_labels

INTERCEPT = "(Intercept)"


class Rows(Protocol):
    @property
    def columns(self) -> Mapping[Column, Values]: ...

    def __len__(self) -> int: ...


@dataclass(frozen=True, eq=False)
class Design:
    """Terms together with all that their training rows taught them."""

    blocks: tuple[Block, ...]
    intercept: bool
    learned: dict[str, bases.Learned]
    levels: dict[str, list[str]]
    means: Floats | None = None
    """Of the training columns. A row with a level that training lacked takes them for that term."""

    @classmethod
    def learn(
        cls, blocks: tuple[Block, ...], intercept: bool, sample: Rows, *, sort: bool = False
    ) -> tuple["Design", Floats]:
        """The design, and its matrix on the training rows.

        Levels stand in order of appearance, so that no score depends on their spelling. `sort` makes the first in
        sorted order the reference, as readers of coefficients expect.
        """
        levels = levels_of(blocks, sample.columns)
        design = cls(blocks, intercept, {}, {key: _sorted(names) for key, names in levels.items()} if sort else levels)
        matrix = design.matrix(sample)
        with np.errstate(all="ignore"):
            return replace(design, means=matrix.mean(axis=0)), matrix

    def spans(self) -> list[range]:
        """The columns of each block. The intercept, if any, is column 0."""
        widths = (self.width(block) for block in self.blocks)
        return [range(start, stop) for start, stop in pairwise(accumulate(widths, initial=int(self.intercept)))]

    def width(self, block: Block) -> int:
        return math.prod(map(len, self._suffixes(block)))

    def names(self) -> list[str]:
        """Column names as R spells them, but with a level in square brackets."""
        names = [
            ":".join(factor.label + suffix for factor, suffix in zip(block.term.factors, suffixes, strict=True))
            for block in self.blocks
            for suffixes in product(*self._suffixes(block))
        ]
        return [INTERCEPT, *names] if self.intercept else names

    def keys(self) -> list[frozenset[str]]:
        """What each column is, whatever the model: the first column of poly(x, 2) is also that of poly(x, 3)."""
        keys = [
            frozenset(map(_column_key, (factor.expression for factor in block.term.factors), suffixes))
            for block in self.blocks
            for suffixes in product(*self._suffixes(block))
        ]
        return [frozenset(), *keys] if self.intercept else keys

    def matrix(self, sample: Rows) -> Floats:
        evaluator = Evaluator(sample.columns, self.learned)
        spans = self.spans()
        matrix = np.ones((len(sample), spans[-1].stop if spans else int(self.intercept)), order="F")
        for block, span in zip(self.blocks, spans, strict=True):
            parts, unseen = [], np.zeros(len(sample), dtype=bool)
            for factor, margin in zip(block.term.factors, block.margins, strict=True):
                values = evaluator.factor(factor.expression)
                if isinstance(values, Labels):
                    levels = self.levels[key_of(factor.expression)]
                    known = {name: position for position, name in enumerate(levels)}
                    codes = np.array([*(known.get(name, -1) for name in values.names), -1])[values.codes]
                    unseen |= codes < 0
                    first = 1 if margin else 0
                    values = (codes[:, None] == np.arange(first, max(len(levels), first + 1))).astype(float)
                parts.append(values[:, None] if values.ndim == 1 else values)
            matrix[:, span.start : span.stop] = reduce(_row_products, parts)
            if self.means is not None and unseen.any():
                matrix[unseen, span.start : span.stop] = self.means[span.start : span.stop]
        return matrix

    def _suffixes(self, block: Block) -> list[list[str]]:
        return [
            self._suffixes_of(factor.expression, margin)
            for factor, margin in zip(block.term.factors, block.margins, strict=True)
        ]

    def _suffixes_of(self, expression: Expression, margin: bool) -> list[str]:
        if (levels := self.levels.get(key_of(expression))) is not None:
            return [f"[{level}]" for level in (levels[1:] if margin else levels)] or [""]
        if isinstance(expression, Call) and expression.function in MANY_COLUMNS:
            return [f"[{position + 1}]" for position in range(bases.width(expression))]
        return [""]


def label_factors(
    blocks: tuple[Block, ...], columns: Mapping[Column, Values], learned: dict[str, bases.Learned] | None = None
) -> dict[Expression, Labels]:
    """The values of the factors that are labels."""
    evaluator = Evaluator(columns, learned or {})
    labelled = {column.name for column, values in columns.items() if isinstance(values, Labels)}
    expressions = dict.fromkeys(factor.expression for block in blocks for factor in block.term.factors)
    values = {each: evaluator.factor(each) for each in expressions if gives_labels(each, labelled)}
    return {expression: labels for expression, labels in values.items() if isinstance(labels, Labels)}


def levels_of(blocks: tuple[Block, ...], columns: Mapping[Column, Values]) -> dict[str, list[str]]:
    return {
        key_of(expression): [labels.names[code] for code in np.flatnonzero(np.bincount(labels.codes + 1)[1:])]
        for expression, labels in label_factors(blocks, columns).items()
    }


def _column_key(expression: Expression, suffix: str) -> str:
    if isinstance(expression, Call) and expression.function == "lags":
        return key_of(expression.arguments[int(suffix[1:-1]) - 1])
    return key_of(without_degree(expression)) + suffix


def _sorted(names: list[str]) -> list[str]:
    try:
        return sorted(names, key=float)
    except ValueError:
        return sorted(names, key=str.casefold)


def _row_products(left: Floats, right: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return (left[:, :, None] * right[:, None, :]).reshape(len(left), left.shape[1] * right.shape[1])
