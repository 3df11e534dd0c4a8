"""trend() and fourier() count steps of time, so they learn the length of a step from the table."""

from dataclasses import replace

from prefect_parsimony.data.formulas.calendar import CALENDAR_LABELS, IN_STEPS, steps_in
from prefect_parsimony.data.formulas.terms import Formula, Term
from prefect_parsimony.data.reading.table import Table
from prefect_parsimony.data.times.timeline import Timeline
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formula.expressions import Call, Column, Expression, walk
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.schema.spec.data import parts_of


def on_the_calendar(formula: Formula, spec: Spec, table: Table, timeline: Timeline | None) -> Formula:
    """Raises `SpecError` for a time term whose column does not suit it."""

    def settled(expression: Expression) -> Expression:
        if not isinstance(expression, Call):
            return expression
        if expression.function not in (*IN_STEPS, *CALENDAR_LABELS):
            return replace(expression, arguments=tuple(map(settled, expression.arguments)))
        function, (column,) = expression.function, expression.arguments
        if column in [*map(Column, parts_of(spec.data.time))]:  # a part stands for the whole
            column = Column(str(spec.data.time))
            expression = replace(expression, arguments=(column,))
        if function in CALENDAR_LABELS:
            if not isinstance(column, Column) or (
                column.name in table.frame and table.frame[column.name].dtype.kind != "M"
            ):
                raise SpecError(f"{function}() takes a column of dates. For numbers, write factor().")
            return expression
        if column != Column(str(spec.data.time)):
            raise SpecError(f"{function}() counts steps of time, so it takes the column that `data.time` names.")
        return _in_steps(expression, spec, timeline) if timeline else expression

    nodes = (node for term in formula.terms for factor in term.factors for node in walk(factor.expression))
    if not any(isinstance(node, Call) and node.function in (*IN_STEPS, *CALENDAR_LABELS) for node in nodes):
        return formula
    factors = ((replace(each, expression=settled(each.expression)) for each in term.factors) for term in formula.terms)
    return replace(formula, terms=tuple(Term(tuple(own)) for own in factors))


def _in_steps(call: Call, spec: Spec, timeline: Timeline) -> Call:
    size, unit = timeline.span
    if unit == "observed":
        raise SpecError(f"{call.function}() needs a step of fixed length, which `data.frequency: observed` lacks.")
    options = {"size": size, "unit": unit}
    if call.function == "fourier":
        period, pairs = call.option("period", spec.data.season or timeline.season), call.option("K", 1)
        if (
            unit == "second"
            and timeline.opening
            and not isinstance(period, str)
            and timeline.season_given(period) == period
        ):
            options["open"] = str(timeline.opening)
        period = steps_in(period, size, unit) if isinstance(period, str) else float(period)
        if period < 2 * pairs:
            raise SpecError(
                f"fourier() has a period of {period:g} steps, and K = {pairs} needs {2 * pairs}. Give a longer period, "
                f"as in fourier({spec.data.time}, 12, K = 2), or a lower K."
            )
        options |= {"period": period, "K": pairs}
    return replace(call, options=tuple(sorted(options.items())))
