"""A design in SQL. Its columns are never all written out: a factor of labels is one look-up, and a spline one curve."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints, Labels
from prefect_parsimony.data.formulas import levels
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.formulas.terms import Block
from prefect_parsimony.data.sql import functions as fn
from prefect_parsimony.data.sql.bases import Numbers, Spline
from prefect_parsimony.data.sql.columns import Labelled, SqlColumns
from prefect_parsimony.data.sql.evaluation import SqlEvaluator
from prefect_parsimony.data.sql.values import FALSE, TRUE, Operand, Sql, indicator, of, total, weighted
from prefect_parsimony.schema.formula.expressions import Column, key_of, unguarded_columns

_NEW = "\0"  # stands for any label that training lacked


@dataclass(frozen=True, eq=False)
class Dummies:
    labels: Labelled
    places: Ints
    """For each label, then for a new one and for none: its column; -1 for the reference, and -2 if it has no level."""
    stray: Floats
    """The columns of a new label without a level, and of a missing one."""

    @property
    def width(self) -> int:
        return int(self.stray.shape[1])

    def combined(self, weights: Sequence[Operand]) -> Sql:
        new, missing = (weighted(weights, columns) for columns in self.stray)
        own = [*weights, new, 0.0]
        *results, other = (own[place] for place in self.places[:-1])
        return self.labels.mapped(results, other, missing if self.places[-1] == -2 else own[self.places[-1]])

    def at_most(self, column: int, threshold: float) -> Sql:
        """It tests the code, since a value for each of many levels would be too many columns."""
        new, missing = self.stray[:, column]
        strays = np.append(np.full(len(self.places) - 1, new), missing)
        holds = np.where(self.places == -2, strays, self.places == column) <= threshold
        codes, code = np.append(np.arange(len(holds) - 1), -1), self.labels.code.otherwise(-1)
        if holds.all() or not holds.any():
            return TRUE if holds.any() else FALSE
        return (
            ~code.among(codes[~holds].tolist()) if 2 * holds.sum() > len(holds) else code.among(codes[holds].tolist())
        )


SqlFactor = Numbers | Spline | Dummies


@dataclass(frozen=True, eq=False)
class SqlDesign:
    design: Design
    columns: SqlColumns

    def linear(self, slopes: Floats, centre: Floats) -> Sql:
        """(matrix - centre) @ slopes."""
        terms: list[Operand] = [slopes[0] * (1 - centre[0])] if self.design.intercept else []
        for span, factors in self._parts:
            own = slopes[span]
            if not own.any():
                continue
            if all(isinstance(factor, Numbers) for factor in factors):  # centred first, as they may lie far from zero
                terms += [slopes[at] * (self.column(at) - centre[at]) for at in span if slopes[at]]
            else:
                terms += [_combined(factors, own), -float(own @ centre[span])]
        return total(terms)

    def column(self, position: int) -> Sql:
        span, factors = self._owners[position]
        if all(isinstance(factor, Numbers) for factor in factors):
            chosen = list(product(*(each.columns for each in factors if isinstance(each, Numbers))))[
                span.index(position)
            ]
            return reduce(Sql.__mul__, chosen)
        return _combined(factors, (np.array(span) == position).astype(float))

    def at_most(self, position: int, threshold: float, codes: Floats | None = None) -> Sql:
        """Of a column or, given a number for each level, of the factor that it belongs to."""
        span, (first, *others) = self._owners[position]
        if isinstance(first, Dummies) and not others and codes is None:
            return first.at_most(span.index(position), threshold)
        if position not in self._written:
            self._written[position] = self.column(position) if codes is None else first.combined(codes.tolist())
        return self._written[position] <= threshold

    @cached_property
    def _written(self) -> dict[int, Sql]:
        return {}

    @cached_property
    def _owners(self) -> dict[int, tuple[range, list[SqlFactor]]]:
        return {position: part for part in self._parts for position in part[0]}

    @cached_property
    def _parts(self) -> list[tuple[range, list[SqlFactor]]]:
        """Runs of columns, each the products of some factors' columns."""
        parts: list[tuple[range, list[SqlFactor]]] = []
        for block, span in zip(self.design.blocks, self.design.spans(), strict=True):
            flags = [indicator(self._is_gap(column)) for column in self.design.flags(block)]
            factors = [self._factor(block, at) for at in range(len(block.term.factors))]
            parts.append((span[: len(span) - len(flags)], factors))
            if flags:
                parts.append((span[len(span) - len(flags) :], [Numbers(flags)]))
        return parts

    def _is_gap(self, column: Column) -> Sql:
        evaluator = SqlEvaluator(self.columns, {})
        is_label = evaluator.has_labels(column)
        return evaluator.is_missing(column) if is_label else fn.finite(evaluator.number(column)).is_null()

    def _factor(self, block: Block, at: int) -> SqlFactor:
        expression, learned = block.term.factors[at].expression, self.design.learned
        if (names := self.design.levels.get(key_of(expression))) is not None:
            return self._dummies(block, at, names)
        basis = SqlEvaluator(self.columns, learned, unguarded_columns(expression) if block.fills else ()).basis(
            expression
        )
        means = learned.get(f"mean({key_of(expression)})") if block.fills else None
        return basis.usable(np.atleast_1d(means["value"]).tolist() if means else None)

    def _dummies(self, block: Block, at: int, names: list[str]) -> Dummies:
        expression = block.term.factors[at].expression
        labels, strays = (
            SqlEvaluator(self.columns, self.design.learned).labels(expression, names),
            self.design.strays(expression),
        )
        every = Labels(np.append(np.arange(len(labels.names) + 1), -1), (*labels.names, _NEW))
        found = levels.positions(every, names, strays)
        stray = levels.indicators(block, at, every[-2:], names, strays)[0]
        return Dummies(labels, np.where(found < 0, -2, found - int(block.margins[at])), stray)


def _combined(factors: list[SqlFactor], weights: Floats) -> Sql:
    """The labels come last, where their look-ups hold plain numbers."""
    order = sorted(range(len(factors)), key=lambda at: isinstance(factors[at], Dummies))

    def inner(depth: int, own: Floats) -> Sql:
        if depth == len(order) or not own.any():
            return of(float(own.sum()))
        return factors[order[depth]].combined([inner(depth + 1, each) for each in own])

    return inner(0, weights.reshape([factor.width for factor in factors]).transpose(order))
