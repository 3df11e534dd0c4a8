"""The value of an expression on some rows. Numbers are float64 throughout, and a missing input stays missing."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from prefect_parsimony.core.arrays import Floats, Labels, Values
from prefect_parsimony.errors import SpecError, suggestion
from prefect_parsimony.formulas import bases
from prefect_parsimony.formulas.expressions import CONDITIONS, ELEMENTWISE, Call, Column, Constant, Expression, key_of

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in ELEMENTWISE},
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power},
    **{"%%": np.mod, "%/%": np.floor_divide, "==": np.equal, "!=": np.not_equal, "!": np.logical_not},
    **{"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal},
    "&": lambda *sides: reduce(np.logical_and, sides),
    "|": lambda *sides: reduce(np.logical_or, sides),
}
_TRUTH = {"false": 0.0, "true": 1.0}


class Evaluator:
    """Whatever `learned` lacks is learned from these rows, and added to it.

    With `strict`, a comparison with a label that these rows lack is taken for a typing error.
    """

    def __init__(
        self, columns: Mapping[Column, Values], learned: dict[str, bases.Learned], *, strict: bool = False
    ) -> None:
        self.columns, self.learned, self.strict = columns, learned, strict

    def factor(self, expression: Expression) -> Values:
        """Labels, one column of numbers, or several."""
        with np.errstate(all="ignore"):
            match expression:
                case Column():
                    return self.columns[expression]
                case Call("factor", (subject,)):
                    values = self.factor(subject)
                    return values if isinstance(values, Labels) else _as_labels(values)
                case Call(function) if function in CONDITIONS:
                    return Labels(np.nan_to_num(self._number(expression), nan=-1).astype(int), ("FALSE", "TRUE"))
            return self._number(expression)

    def _number(self, expression: Expression) -> Floats:
        match expression:
            case Constant(value):
                if isinstance(value, str):
                    raise SpecError(f"the text {value!r} can only be compared with a column of labels, by == or !=.")
                return np.array(value)
            case Column(name):
                values = self.columns[expression]
                if not isinstance(values, Labels):
                    return values
                if not {label.casefold() for label in values.names} <= _TRUTH.keys():
                    raise SpecError(f"{name} holds labels such as {values.names[0]!r}, where numbers are needed.")
                return np.array([*(_TRUTH[label.casefold()] for label in values.names), np.nan])[values.codes]
            case Call(
                "==" | "!=" as sign, (Column() as column, Constant(value)) | (Constant(value), Column() as column)
            ):
                labels = self.columns[column]
                if isinstance(labels, Labels):
                    equal = _equal(column, labels, value, self.strict)
                    return equal if sign == "==" else 1 - equal
        return self._call(expression)

    def _call(self, call: Call) -> Floats:
        if call.function == "lags":
            return np.column_stack([self._lag(call, argument) for argument in call.arguments])
        arguments = [self._number(argument) for argument in call.arguments]
        if call.function in _FUNCTIONS:
            missing = reduce(np.logical_or, map(np.isnan, arguments))
            return np.where(missing, np.nan, _FUNCTIONS[call.function](*arguments))
        key, x = key_of(call), np.atleast_1d(arguments[0])
        if key not in self.learned:
            self.learned[key] = bases.learn(call, x)
        return bases.apply(call, x, self.learned[key])

    def _lag(self, call: Call, argument: Expression) -> Floats:
        """One column of `lags`. Two labels count as 0 and 1."""
        if not isinstance(argument, Column) or not isinstance(labels := self.columns[argument], Labels):
            return self._number(argument)
        folded = [label.casefold() for label in labels.names]
        pair = self.learned.setdefault(key_of(call), {"labels": sorted(set(folded))})["labels"]
        if len(pair) > 2:
            name = argument.name
            raise SpecError(f"lags() takes numbers or two labels. Write lag({name}, 1) + lag({name}, 2), and so on.")
        return np.array([*(pair.index(label) if label in pair else np.nan for label in folded), np.nan])[labels.codes]


def _as_labels(values: Floats) -> Labels:
    distinct, codes = np.unique(values, return_inverse=True)
    names = tuple(repr(float(value) + 0.0).removesuffix(".0") for value in distinct)
    return Labels(np.where(np.isfinite(values), codes, -1), names)


def _equal(column: Column, labels: Labels, value: float | str, strict: bool) -> Floats:
    spellings = {value} if isinstance(value, str) else {repr(value).removesuffix(".0")}
    spellings |= {word for word, number in _TRUTH.items() if number == value}
    matches = [name in spellings for name in labels.names]
    if not any(matches):
        matches = [name.casefold() in {spelling.casefold() for spelling in spellings} for name in labels.names]
    if strict and not any(matches):
        raise SpecError(f"{column.name} has no label {value!r}.{suggestion(str(value), labels.names)}")
    return np.array([*matches, np.nan])[labels.codes]
