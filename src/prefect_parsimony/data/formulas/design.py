"""The one place where terms become a design matrix."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import accumulate, pairwise, product

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints, Labels, Values
from prefect_parsimony.data.formulas import bases, calendar, gaps, levels
from prefect_parsimony.data.formulas.evaluation import Evaluator
from prefect_parsimony.data.formulas.tallies import tally
from prefect_parsimony.data.formulas.terms import Block, columns_in, gives_labels
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.schema.formula.expressions import (
    MANY_COLUMNS,
    Call,
    Column,
    Expression,
    key_of,
    unguarded_columns,
    without_degree,
)

INTERCEPT = "(Intercept)"


@dataclass(frozen=True, eq=False)
class Design:
    """Terms together with all that their training rows taught them."""

    blocks: tuple[Block, ...]
    intercept: bool
    learned: dict[str, bases.Learned]
    levels: dict[str, list[str]]
    """Of each factor of labels, and of each flag. They settle the design's width."""
    means: Floats | None = None
    """Of the training columns. A row with a level that training lacked takes them for that term."""

    @classmethod
    def learn(
        cls, blocks: tuple[Block, ...], intercept: bool, sample: Sample, *, sort: bool = False
    ) -> tuple["Design", Floats]:
        """The design, and its matrix on the training rows.

        Levels stand in order of appearance, so that no score depends on their spelling. `sort` makes the first in
        sorted order the reference, as readers of coefficients expect.
        """
        return cls.with_levels(blocks, intercept, sample, sort=sort).with_means(sample)

    @classmethod
    def with_levels(cls, blocks: tuple[Block, ...], intercept: bool, sample: Sample, *, sort: bool = False) -> "Design":
        """The first half of `learn`, which builds no matrix."""
        outcomes = sample.target.outcomes(sample) if any(block.can_separate for block in blocks) else None
        return cls(blocks, intercept, *_learn_levels(blocks, sample.columns, outcomes, sort))

    def with_means(self, sample: Sample) -> tuple["Design", Floats]:
        matrix = self.matrix(sample)
        with np.errstate(all="ignore"):
            return replace(self, means=matrix.mean(axis=0)), matrix

    def spans(self) -> list[range]:
        """The columns of each block. The intercept, if any, is column 0."""
        return list(self._spans)

    @cached_property
    def _spans(self) -> tuple[range, ...]:
        widths = accumulate(map(self.width, self.blocks), initial=int(self.intercept))
        return tuple(range(start, stop) for start, stop in pairwise(widths))

    def _plain_column(self, block: Block) -> Column | None:
        """The column of numbers that the block is, but for its gaps. Most are, and a wide design is built often."""
        factor, *others = block.term.factors
        if others or not isinstance(factor.expression, Column) or block.term.key in self.levels:
            return None
        return None if self.flags(block) else factor.expression

    @cached_property
    def _codings(self) -> list[tuple[Column | None, list[Column]]]:
        """Per block, any plain column and its flags. Working them out costs more than a row's numbers do."""
        return [(self._plain_column(block), self.flags(block)) for block in self.blocks]

    def width(self, block: Block) -> int:
        if self._plain_column(block):
            return 1
        return math.prod(map(len, self._suffixes(block))) + len(self.flags(block))

    def flags(self, block: Block) -> list[Column]:
        """The columns whose gaps the block's last columns mark. An interaction leaves that to its lower-order terms."""
        if not (block.fills and self._has_flags):
            return []
        columns = (
            column
            for factor, margin in zip(block.term.factors, block.margins, strict=True)
            if sum(block.margins) == margin and key_of(factor.expression) not in self.levels
            for column in unguarded_columns(factor.expression)
        )
        return [column for column in dict.fromkeys(columns) if gaps.flag_key(column) in self.levels]

    @cached_property
    def _has_flags(self) -> bool:
        return any(key.startswith(gaps.FLAG) for key in self.levels)

    def names(self) -> list[str]:
        """Column names as R spells them, but with a level in square brackets."""
        names = [INTERCEPT] if self.intercept else []
        for block in self.blocks:
            labels = [factor.label for factor in block.term.factors]
            names += [":".join(map(str.__add__, labels, suffixes)) for suffixes in product(*self._suffixes(block))]
            names += [f"is.na({gaps.spell(column)})" for column in self.flags(block)]
        return names

    def keys(self) -> list[frozenset[str]]:
        """What each column is, whatever the model: the first column of poly(x, 2) is also that of poly(x, 3)."""
        keys: list[frozenset[str]] = [frozenset()] if self.intercept else []
        for block in self.blocks:
            expressions = [factor.expression for factor in block.term.factors]
            keys += [frozenset(map(_column_key, expressions, ends)) for ends in product(*self._suffixes(block))]
            keys += [frozenset([gaps.flag_key(column)]) for column in self.flags(block)]
        return keys

    @staticmethod
    def marked(blocks: tuple[Block, ...], sample: Sample) -> list[Expression]:
        """The columns whose gaps get a flag, and the factors whose gaps get a level."""
        found = _learn_levels(blocks, sample.columns, sample.target.outcomes(sample), sort=False)[1]
        columns = [column for column in columns_in(blocks) if gaps.flag_key(column) in found]
        return [*columns, *(each for each in users_of(blocks) if levels.MISSING in found.get(key_of(each), ()))]

    def matrix(self, sample: Sample) -> Floats:
        evaluator = Evaluator(sample.columns, self.learned)
        spans = self.spans()
        matrix = np.empty((len(sample), spans[-1].stop if spans else int(self.intercept)), order="F")
        matrix[:, : self.intercept] = 1
        for block, span, (plain, flags) in zip(self.blocks, spans, self._codings, strict=True):
            if plain and not isinstance(numbers := sample.columns[plain], Labels):
                matrix[:, span.start] = np.asarray(gaps.fill(plain, numbers, self.learned)) if block.fills else numbers
                continue
            parts, unseen = [], np.zeros(len(sample), dtype=bool)
            for at, factor in enumerate(block.term.factors):
                expression, names = factor.expression, self.levels.get(key_of(factor.expression))
                if block.fills and names is None:
                    values: Values = gaps.filled(expression, sample.columns, self.learned)
                else:
                    values = evaluator.factor(expression)
                if isinstance(values, Labels):
                    values, unplaced = levels.indicators(block, at, values, names or [], self.strays(expression))
                    unseen |= unplaced
                parts.append(values[:, None] if values.ndim == 1 else values)
            own = slice(span.start, span.stop - len(flags))
            matrix[:, own] = reduce(_row_products, parts)
            for position, column in enumerate(flags, start=own.stop):
                matrix[:, position] = gaps.gaps_in(sample.columns[column])
            if self.means is not None and unseen.any():
                matrix[unseen, own] = self.means[own]
        return matrix

    def strays(self, expression: Expression) -> bases.Learned:
        """Where a factor's missing and rare labels go. It is empty unless its block allows for either."""
        return self.learned.get(levels.strays_key(expression), {})

    def _suffixes(self, block: Block) -> list[list[str]]:
        return [
            self._suffixes_of(factor.expression, margin)
            for factor, margin in zip(block.term.factors, block.margins, strict=True)
        ]

    def _suffixes_of(self, expression: Expression, margin: bool) -> list[str]:
        if (names := self.levels.get(key_of(expression))) is not None:
            return [f"[{level}]" for level in (names[1:] if margin else names)] or [""]
        if isinstance(expression, Call) and expression.function == "poly":
            return [f"[{'.'.join(map(str, powers))}]" for powers in bases.powers(expression)]
        if isinstance(expression, Call) and expression.function == "fourier":
            return [f"[{wave}]" for wave in calendar.waves(expression)]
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


def users_of(blocks: tuple[Block, ...]) -> dict[Expression, Block]:
    """Each factor once, with a block that has it."""
    return {factor.expression: block for block in blocks for factor in block.term.factors}


def levels_of(blocks: tuple[Block, ...], columns: Mapping[Column, Values]) -> dict[str, list[str]]:
    """Without the response. A design that `can_separate` may leave some of these flags and levels out."""
    return _learn_levels(blocks, columns, None, sort=False)[1]


def _learn_levels(
    blocks: tuple[Block, ...], columns: Mapping[Column, Values], outcomes: Ints | None, sort: bool
) -> tuple[dict[str, bases.Learned], dict[str, list[str]]]:
    learned: dict[str, bases.Learned] = {}
    found: dict[str, list[str]] = {}
    labels = label_factors(blocks, columns)
    for expression, block in users_of(blocks).items():
        if (values := labels.get(expression)) is not None:
            own = gaps.outcomes_for(block, expression, values, outcomes)
            names, strays = levels.learn(values, levels.fewest_rows(block, expression), own)
            found[key_of(expression)] = levels.in_order(expression, names) if sort else names
            if block.fills or block.rare_labels:
                learned[levels.strays_key(expression)] = strays
        elif block.fills:
            for column in unguarded_columns(expression):
                if not gaps.gaps_in(columns[column]).any():
                    continue
                if gaps.has_flag(tally(gaps.gap_cells(block, column, columns[column], outcomes), 2)):
                    found[gaps.flag_key(column)] = ["FALSE", "TRUE"]
    return learned, found


def _column_key(expression: Expression, suffix: str) -> str:
    if isinstance(expression, Call) and expression.function == "lags":
        return key_of(expression.arguments[int(suffix[1:-1]) - 1])
    return key_of(without_degree(expression)) + suffix


def _row_products(left: Floats, right: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return (left[:, :, None] * right[:, None, :]).reshape(len(left), left.shape[1] * right.shape[1])
