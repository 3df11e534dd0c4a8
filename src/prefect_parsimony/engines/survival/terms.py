"""The terms of a model of a censored time: its strata set apart, and the splines that `curves` adds."""

from dataclasses import replace
from functools import cached_property

from prefect_parsimony.data.formulas.terms import Term
from prefect_parsimony.engines.additive.terms import curves_for, with_lines_and_curves
from prefect_parsimony.engines.base import Definition, Engine
from prefect_parsimony.engines.model import Model
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formula.expressions import Call, Expression
from prefect_parsimony.schema.formula.syntax import scan

_CURVE_DF = 3


class _Spline(Term):
    """A natural spline that a search may take in place of its line, as it would a smooth."""

    @cached_property
    def smoothed(self) -> Expression | None:
        spline = self.factors[0].expression
        return spline.arguments[0] if isinstance(spline, Call) else None


def defined(engine: Engine, definition: Definition) -> Model:
    """Raises `SpecError`."""
    entry, (formula,) = definition.entry, definition.formulas
    if not definition.target.status:
        raise SpecError(
            f"the {entry.family} family needs `status`, the column that says whose time ended with the event."
        )
    if not formula.intercept:
        raise SpecError("a model of a censored time needs its baseline. Remove `0 +` or `- 1` from the formula.")
    lines = curves_for(definition) if getattr(entry.own_keys, "curves", False) else {}
    curves: dict[Term, Term] = {
        line: _Spline(tuple(scan(f"~ ns({line.label}, df = {_CURVE_DF})").factors)) for line in lines
    }
    if entry.search:
        definition = replace(definition, formulas=(with_lines_and_curves(formula, curves),))
    model = Engine.define(engine, definition)
    blocks = [
        block if entry.search else replace(block, term=curves.get(block.term, block.term)) for block in model.blocks
    ]
    return replace(
        model,
        name=f"{model.name} (curves)" if curves and not (entry.name or entry.search) else model.name,
        blocks=tuple(block for block in blocks if not block.term.is_strata),
        other_blocks=tuple(block for block in blocks if block.term.is_strata),
        family=entry.family or "cox",
        link=None,
        params={key: value for key, value in model.params.items() if key != "curves"},
    )


def right_side(model: Model) -> str:
    return " + ".join([*model.terms, *(block.term.label for block in model.other_blocks)]) or "1"


def strata_keys(model: Model) -> list[str]:
    return sorted(block.term.key for block in model.other_blocks)
