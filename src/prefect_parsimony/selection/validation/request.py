"""Which columns a spec needs from the reader, and as what."""

from collections.abc import Iterable
from typing import Any

from prefect_parsimony.data.reading.table import Request
from prefect_parsimony.schema.formula.expressions import Call, Column, columns_of
from prefect_parsimony.schema.formula.random_terms import has_bars, split
from prefect_parsimony.schema.formula.syntax import Factor, scan
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.validation import contract


def factors_of(spec: Spec) -> list[Factor]:
    return list(dict.fromkeys(factor for formula in spec.formulas() for factor in scan(formula).factors))


def names_in(factors: Iterable[Factor]) -> list[str]:
    return list(dict.fromkeys(column.name for factor in factors for column in columns_of(factor.expression)))


def request_for(spec: Spec, schema: Any = None) -> Request:
    factors = factors_of(spec)
    # A column that only ever stands as factor(x) keeps its spelling, so that 007 and 7 stay apart.
    wrapped = [factor for factor in factors if _is_wrapped(factor)]
    bare = set(names_in(set(factors) - set(wrapped)))
    only_wrapped = set(names_in(wrapped)) - bare - {*spec.roles.values(), *spec.data.dates}
    everything = any(scan(formula).has_dot for formula in spec.formulas())
    keys = {spec.data.id, spec.data.group, spec.cv.column, spec.by, *spec.hierarchy} - {None, spec.data.time}
    named = [*spec.roles.values(), *names_in(factors), *spec.data.categorical, *spec.data.checked_columns]
    named += [*spec.report.segments, *spec.cv.together, *spec.data.dates]
    labels = {*spec.data.categorical, *only_wrapped, *(key for key in keys if key and key not in bare)}
    if schema is not None:
        columns = contract.as_schema(schema).columns
        named += [name for name, column in columns.items() if not column.regex]
        everything = everything or any(column.regex for column in columns.values())
        labels |= contract.label_columns(schema) - {spec.data.time, spec.exposure, spec.trials, spec.weights}
    return Request(
        columns=tuple(dict.fromkeys(named)),
        everything=everything,
        labels=frozenset(labels),
        numbers=frozenset(name for name in (spec.exposure, spec.trials, spec.weights) if name),
        dates=frozenset([spec.data.time] if spec.data.time else []),
        response=spec.response,
        private=frozenset(_grouping_columns(spec)),
    )


def _grouping_columns(spec: Spec) -> list[str]:
    formulas = (entry.formula for _, entry in spec.entries() if has_bars(entry.formula))
    return names_in(factor for formula in formulas for bar in split(formula)[1] for factor in scan(bar.groups).factors)


def _is_wrapped(factor: Factor) -> bool:
    expression = factor.expression
    return isinstance(expression, Call) and expression.function == "factor" and type(expression.arguments[0]) is Column
