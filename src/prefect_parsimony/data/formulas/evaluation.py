"""The value of an expression on some rows. Numbers are float64 throughout, and a missing input stays missing."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from prefect_parsimony.data.arrays import Floats, Labels, Values, is_missing
from prefect_parsimony.data.formulas import bases, calendar, cuts
from prefect_parsimony.data.formulas.terms import gives_labels
from prefect_parsimony.schema.errors import SpecError, suggestion
from prefect_parsimony.schema.formula.expressions import (
    CONDITIONS,
    ELEMENTWISE,
    Call,
    Column,
    Constant,
    Expression,
    columns_of,
    key_of,
    walk,
)
from prefect_parsimony.schema.labels import spelled

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in ELEMENTWISE},
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power},
    **{"%%": np.mod, "%/%": np.floor_divide, "==": np.equal, "!=": np.not_equal, "!": np.logical_not},
    **{"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal},
    "pmin": lambda *sides: reduce(np.minimum, sides),
    "pmax": lambda *sides: reduce(np.maximum, sides),
    "&": lambda *sides: reduce(np.logical_and, sides),
    "|": lambda *sides: reduce(np.logical_or, sides),
}
_TRUTH = {"false": 0.0, "true": 1.0}
_WORDS = {"0": "false", "false": "false", "1": "true", "true": "true"}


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
                    return self._with_reference(
                        expression, values if isinstance(values, Labels) else _as_labels(values)
                    )
                case Call("cut", (subject, *_)):
                    x = self._number(subject)
                    if expression.option("intervals") and key_of(expression) not in self.learned:
                        self.learned[key_of(expression)] = cuts.learn(expression, x)
                    return cuts.apply(expression, x, self.learned.get(key_of(expression), {}))
                case Call("month" | "weekday" as function, (subject,)):
                    return calendar.labels(function, self._number(subject))
                case Call("ifelse"):
                    return self._choose(expression)
                case Call(function) if function in CONDITIONS:
                    return Labels(np.nan_to_num(self._number(expression), nan=-1).astype(int), ("FALSE", "TRUE"))
            return self._number(expression)

    def _number(self, expression: Expression) -> Floats:
        match expression:
            case Constant(value):
                if isinstance(value, str):
                    raise SpecError(f"the text {value!r} can only be compared with a column of labels, by == or !=.")
                return np.array(value)
            case Column() | Call("cut" | "ifelse" | "factor"):
                values = self.factor(expression)
                if not isinstance(values, Labels):
                    return values
                if not _is_truth(values):
                    name, example = _name_of(expression), values.names[0]
                    raise SpecError(f"{name} holds labels such as {example!r}, where numbers are needed.")
                return np.array([*(_TRUTH[label.casefold()] for label in values.names), np.nan])[values.codes]
            case Call("==" | "!=" as sign, (subject, Constant(value)) | (Constant(value), subject)) if self._has_labels(
                subject
            ):
                equal = _equal(_name_of(subject), self._labels(subject), value, self.strict)
                return equal if sign == "==" else 1 - equal
        return self._call(expression)

    def _has_labels(self, expression: Expression) -> bool:
        """Other than the two of a condition, which are numbers too."""
        if isinstance(expression, Call) and expression.function in CONDITIONS:
            return False
        labelled = {c.name for c in columns_of(expression) if isinstance(self.columns[c], Labels)}
        return gives_labels(expression, labelled)

    def _labels(self, expression: Expression) -> Labels:
        if isinstance(expression, Constant) and isinstance(expression.value, str):
            return Labels(np.zeros(1, dtype=int), (expression.value,))
        values = self.factor(expression)
        return values if isinstance(values, Labels) else _as_labels(np.atleast_1d(values))

    def _with_reference(self, call: Call, labels: Labels) -> Labels:
        reference = call.option("ref")
        if self.strict and isinstance(reference, str) and reference not in labels.names:
            raise SpecError(f"there is no label {reference!r}.{suggestion(reference, labels.names)}")
        if self.strict and isinstance(reference, int) and reference > len(labels.names):
            raise SpecError(f"ref = {reference} is a position among the levels. Put a label in quotation marks.")
        return labels

    def _choose(self, call: Call) -> Values:
        """ifelse(). If either branch has labels, so has the result."""
        test, *branches = call.arguments
        chosen = np.atleast_1d(self._number(test))
        if not self._has_labels(call):
            yes, no = map(self._number, branches)
            return np.where(np.isnan(chosen), np.nan, np.where(chosen != 0, yes, no))
        sides = [self._labels(branch) for branch in branches]
        if any(side.names and _is_truth(side) for side in sides):
            sides = [Labels(side.codes, tuple(_WORDS.get(n.casefold(), n) for n in side.names)) for side in sides]
        places = {name: at for at, name in enumerate(dict.fromkeys(name for side in sides for name in side.names))}
        first, second = (np.array([*map(places.get, side.names), -1])[side.codes] for side in sides)
        return Labels(np.where(np.isnan(chosen), -1, np.where(chosen != 0, first, second)), tuple(places))

    def _call(self, call: Call) -> Floats:
        match call.function:
            case "NA":
                return np.array(np.nan)
            case "is.na":
                return is_missing(self.factor(call.arguments[0])).astype(float)
            case "trend" | "fourier":
                return calendar.numbers(call, self._number(call.arguments[0]))
            case "lags":
                return np.column_stack([self._lag(call, argument) for argument in call.arguments])
            case "poly" if len(call.arguments) > 1:
                return self._surface(call)
        arguments = [self._number(argument) for argument in call.arguments]
        if call.option("na.rm"):
            return np.asarray(reduce(np.fmin if call.function == "pmin" else np.fmax, arguments))
        if call.function in _FUNCTIONS:
            missing = reduce(np.logical_or, map(np.isnan, arguments))
            if call.function in ("&", "|") and any(isinstance(n, Call) and n.function == "is.na" for n in walk(call)):
                # One side can settle it, as in `is.na(x) | x > 5`.
                settling = (np.abs(side) > 0 if call.function == "|" else side == 0 for side in arguments)
                missing = missing & ~reduce(np.logical_or, settling)
            return np.where(missing, np.nan, _FUNCTIONS[call.function](*arguments))
        key, x = key_of(call), np.atleast_1d(arguments[0])
        if key not in self.learned:
            self.learned[key] = bases.learn(call, x)
        return bases.apply(call, x, self.learned[key])

    def _surface(self, call: Call) -> Floats:
        """poly() in several variables: the products of their own polynomials, up to the degree."""
        surface = np.ones(1)
        for argument, powers in zip(call.arguments, np.transpose(bases.powers(call)), strict=True):
            own = self._call(Call("poly", (argument,), call.options))
            surface = surface * np.pad(own, ((0, 0), (1, 0)), constant_values=1)[:, powers]
        return surface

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
    names = tuple(map(spelled, distinct))
    return Labels(np.where(np.isfinite(values), codes, -1), names)


def _is_truth(labels: Labels) -> bool:
    return {label.casefold() for label in labels.names} <= _TRUTH.keys()


def _name_of(expression: Expression) -> str:
    if isinstance(expression, Call):
        return f"{expression.function}()"
    return expression.name if isinstance(expression, Column) else "the text"


def _equal(subject: str, labels: Labels, value: float | str, strict: bool) -> Floats:
    spellings = {value if isinstance(value, str) else spelled(value)}
    spellings |= {word for word, number in _TRUTH.items() if number == value}
    matches = [name in spellings for name in labels.names]
    if not any(matches):
        matches = [name.casefold() in {spelling.casefold() for spelling in spellings} for name in labels.names]
    if strict and not any(matches):
        raise SpecError(f"{subject} has no label {value!r}.{suggestion(str(value), labels.names)}")
    return np.array([*matches, np.nan])[labels.codes]
