"""A formula's expressions in SQL. It mirrors `data.formulas.evaluation`, and asks that what a label stands for.

There are no lags here.
"""

import math
import operator
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from prefect_parsimony.data.arrays import Labels
from prefect_parsimony.data.formulas import cuts
from prefect_parsimony.data.formulas.bases import Learned, powers
from prefect_parsimony.data.formulas.evaluation import Evaluator
from prefect_parsimony.data.formulas.terms import gives_labels
from prefect_parsimony.data.sql import bases, calendar
from prefect_parsimony.data.sql import functions as fn
from prefect_parsimony.data.sql.bases import Numbers, Spline
from prefect_parsimony.data.sql.columns import Labelled, SqlColumns
from prefect_parsimony.data.sql.values import (
    NULL,
    Inexpressible,
    Sql,
    all_of,
    any_of,
    cases,
    indicator,
    integer,
    of,
    switch,
)
from prefect_parsimony.schema.formula.expressions import (
    CONDITIONS,
    SPLINES,
    Call,
    Column,
    Constant,
    Expression,
    key_of,
    walk,
)
from prefect_parsimony.schema.labels import spelled

_FUNCTIONS: dict[str, Callable[..., Sql]] = {
    **{"log": fn.log, "log2": partial(fn.log_to, 2), "log10": partial(fn.log_to, 10), "log1p": fn.log1p},
    **{"exp": fn.exp, "sqrt": fn.sqrt, "abs": fn.absolute, "sin": fn.sin, "cos": fn.cos},
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": fn.power},
    "%/%": lambda above, below: fn.divided(above, below)[0],
    "%%": lambda above, below: fn.divided(above, below)[1],
    "pmin": lambda *sides: reduce(fn.least, sides),
    "pmax": lambda *sides: reduce(fn.greatest, sides),
    "NA": lambda: NULL,
}
_COMPARISONS: dict[str, Callable[[Sql, Sql], Sql]] = {
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": Sql.equals},
    "!=": lambda one, other: ~one.equals(other),
}
_STAND_IN, _OTHER = Column("labels"), Column("other labels")
_TRUTH = {"false": 0.0, "true": 1.0}


@dataclass(frozen=True, eq=False)
class SqlEvaluator:
    columns: SqlColumns
    learned: dict[str, Learned]
    filled: Collection[Column] = ()
    """The columns whose gaps take their learned values."""

    def has_labels(self, expression: Expression) -> bool:
        """Other than the two of a condition, which are numbers too."""
        labelled = [name for name, kind in self.columns.kinds.items() if kind == "label"]
        return not _is_condition(expression) and gives_labels(expression, labelled)

    def basis(self, expression: Expression) -> Numbers | Spline:
        """A factor of numbers."""
        if isinstance(expression, Call) and expression.function in SPLINES:
            return bases.spline(expression, self.number(expression.arguments[0]), self.learned[key_of(expression)])
        return Numbers(self.numbers(expression))

    def numbers(self, expression: Expression) -> list[Sql]:
        """The columns of any such factor but a spline."""
        match expression:
            case Call("trend" | "fourier", (subject, *_)):
                return calendar.numbers(expression, self.number(subject))
            case Call("poly", arguments, options):
                own = [[of(1.0), *self._polynomials(Call("poly", (each,), options))] for each in arguments]
                products = (map(operator.getitem, own, degrees) for degrees in powers(expression))
                return [reduce(operator.mul, product) for product in products]
        return [self.number(expression)]

    def _polynomials(self, call: Call) -> list[Sql]:
        return bases.polynomials(call, self.number(call.arguments[0]), self.learned.get(key_of(call), {}))

    def number(self, expression: Expression) -> Sql:
        if self.has_labels(expression):
            labels = self.labels(expression, tuple(_TRUTH))
            return labels.mapped(_TRUTH.get(name.casefold(), math.nan) for name in labels.names)
        match expression:
            case Constant(value):
                return of(value)
            case Column(name):
                values = self.columns.number(name)
                return fn.finite(values).otherwise(self._fill(expression)) if expression in self.filled else values
            case Call(function) if function in CONDITIONS:
                return indicator(self._condition(expression))
            case Call("ifelse", (test, yes, no)):
                return self._chosen(test, self.number(yes), self.number(no))
            case Call("cut"):
                return self._cut(expression)[0]
            case Call("scale", (subject,)):
                return bases.scaled(self.number(subject), self.learned[key_of(expression)])
            case Call("trend"):
                return self.numbers(expression)[0]
        if expression.function not in _FUNCTIONS:
            raise Inexpressible(f"{expression.function}() has none")
        apply, arguments = _FUNCTIONS[expression.function], map(self.number, expression.arguments)
        if expression.option("na.rm"):
            return reduce(lambda one, other: apply(one, other).otherwise(one).otherwise(other), arguments)
        return apply(*arguments)

    def is_missing(self, expression: Expression) -> Sql:
        return (self.labels(expression).code if self.has_labels(expression) else self.number(expression)).is_null()

    def _fill(self, column: Column) -> float | str:
        value: float | str = self.learned[f"fill({key_of(column)})"]["value"]
        return value

    def _chosen(self, test: Expression, yes: Sql, no: Sql) -> Sql:
        holds = self._condition(test)
        return cases([(holds, yes), (~holds, no)]) if holds.nullable else cases([(holds, yes)], no)

    def _condition(self, expression: Expression) -> Sql:
        match expression:
            case Call("is.na", (subject,)):
                return self.is_missing(subject)
            case Call("!", (subject,)):
                return ~self._condition(subject)
            case Call("==" | "!=" as sign, (subject, Constant(value)) | (Constant(value), subject)) if self.has_labels(
                subject
            ):
                return self._equal(subject, value) if sign == "==" else ~self._equal(subject, value)
            case Call(sign, (left, right)) if sign in _COMPARISONS:
                return _COMPARISONS[sign](self.number(left), self.number(right))
            case Call("&" | "|" as sign, arguments):
                sides = list(map(self._condition, arguments))
                joined = (all_of if sign == "&" else any_of)(sides)
                if any(isinstance(each, Call) and each.function == "is.na" for each in walk(expression)):
                    return joined
                return cases([(any_of(side.is_null() for side in sides), NULL)], joined)
        return ~self.number(expression).equals(0)

    def _equal(self, subject: Expression, value: float | str) -> Sql:
        labels = self.labels(subject, [value if isinstance(value, str) else spelled(value)])
        found = Evaluator({_STAND_IN: _each_once(labels)}, {}).factor(Call("==", (_STAND_IN, Constant(value))))
        assert isinstance(found, Labels)
        return labels.code.among(np.flatnonzero(found.codes == 1).tolist() or [-1])

    def labels(self, expression: Expression, known: Sequence[str] = ()) -> Labelled:
        """Where numbers become labels, only those that are `known` are told apart."""
        match expression:
            case Constant(str(label)):
                return Labelled(integer(0), (label,))
            case Column(name) if self.has_labels(expression):
                names = tuple(self.columns.labels.get(name) or known)
                if expression not in self.filled:
                    return self.columns.labelled(name, names)
                names = tuple(dict.fromkeys([*names, usual := str(self._fill(expression))]))
                return Labelled(self.columns.labelled(name, names).code.otherwise(integer(names.index(usual))), names)
            case Call("factor", (subject,)):
                return self.labels(subject, known)
            case Call("month" | "weekday" as function, (subject,)):
                return calendar.labels(function, self.number(subject))
            case Call("cut") if self.has_labels(expression):
                return Labelled(*self._cut(expression))
            case Call("ifelse") if self.has_labels(expression):
                return self._chosen_labels(expression, known)
            case Call(function) if function in CONDITIONS:
                return Labelled(self.number(expression), ("FALSE", "TRUE"))
        if self.has_labels(expression):
            raise Inexpressible(f"{key_of(expression).partition('(')[0]}() has none")
        x, numbers = fn.finite(self.number(expression)), dict(_numbers_among(known))
        if x.is_literal and x is not NULL:
            return Labelled(integer(0), (spelled(x.value),))
        code = switch(x, {number: integer(at) for at, number in enumerate(numbers)}, integer(len(numbers)))
        return Labelled(cases([(x.is_null(), NULL)], code), tuple(numbers.values()))

    def _chosen_labels(self, call: Call, known: Sequence[str]) -> Labelled:
        """The evaluator itself joins the branches' labels, on a row for each."""
        test, *branches = call.arguments
        yes, no = (self.labels(branch, [*known, "0", "1"]) for branch in branches)
        count, codes = len(yes.names), np.append(np.arange(len(yes.names)), np.arange(len(no.names)))
        is_yes = np.arange(len(codes)) < count
        sides = {_STAND_IN: Labels(np.where(is_yes, codes, -1), yes.names)}
        sides[_OTHER] = Labels(np.where(is_yes, -1, codes), no.names)
        joining = Call("ifelse", (Column("test"), _STAND_IN, _OTHER))
        joined = Evaluator({**sides, Column("test"): is_yes.astype(float)}, {}).factor(joining)
        assert isinstance(joined, Labels)
        places, new = list(map(integer, joined.codes)), integer(len(joined.names))
        return Labelled(
            self._chosen(test, yes.mapped(places[:count], new), no.mapped(places[count:], new)), joined.names
        )

    def _cut(self, call: Call) -> tuple[Sql, tuple[str, ...]]:
        """cut() itself says what becomes of each break, and of the stretches between and beyond them."""
        x, learned = self.number(call.arguments[0]), self.learned.get(key_of(call), {})
        given = [float(each.value) for each in call.arguments[1:] if isinstance(each, Constant)]
        breaks = np.array(given or learned["breaks"])
        probes = np.append(np.column_stack([np.nextafter(breaks, -np.inf), breaks]), np.inf)
        found = cuts.apply(call, probes, learned)
        if isinstance(found, Labels):
            results, names = [integer(code) if code >= 0 else NULL for code in found.codes], found.names
        else:
            results, names = list(map(of, found)), ()
        tests = [*(test for end in breaks for test in (x < end, x <= end)), ~x.is_null()]
        changes = [at for at in range(len(tests)) if results[at + 1 : at + 2] != [results[at]]]
        return cases((tests[at], results[at]) for at in changes), names


def _is_condition(expression: Expression) -> bool:
    return isinstance(expression, Call) and expression.function in CONDITIONS


def _each_once(labels: Labelled) -> Labels:
    return Labels(np.arange(len(labels.names)), labels.names)


def _numbers_among(labels: Sequence[str]) -> Iterator[tuple[float, str]]:
    for label in labels:
        with suppress(ValueError):
            if math.isfinite(number := float(label)) and spelled(number) == label:
                yield number, label
