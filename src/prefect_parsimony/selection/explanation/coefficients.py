"""What makes coefficients readable: their ratios, their reference levels and, if nothing was selected, intervals."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from prefect_parsimony.data.arrays import Ints
from prefect_parsimony.data.formulas import levels
from prefect_parsimony.data.formulas.design import Design, label_factors
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.intervals import t_intervals
from prefect_parsimony.evaluation.likelihood import PROBABILITY
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.formula.expressions import CONDITIONS, MANY_COLUMNS, Call, key_of
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record.basics import Facts, Finding
from prefect_parsimony.schema.record.explanation import PlainIntervals, Ratios, Reference
from prefect_parsimony.schema.record.trust import Coefficient

_ENOUGH_REFERENCE_ROWS = 30
_LARGEST_EXPONENT = 700
_MOST_RARE = 3


def ratios(
    scale: str | None, counted: bool, design: Design, coefficients: Sequence[Coefficient], classes: Sequence[str]
) -> Ratios | None:
    """For the columns of the fixed terms, but for those of a polynomial or a spline, which mean nothing singly.

    A coefficient of one class has the class and a colon before its column's name.
    """
    kinds = {"logit": "odds", "cloglog": "hazard", "log": "rate" if counted else "percent", "log_response": "percent"}
    kinds |= {"log_hazard": "hazard", "log_time": "time"}
    if scale not in kinds:
        return None
    names = design.names()
    plain = {
        prefix + names[column]
        for block, span in zip(design.blocks, design.spans(), strict=True)
        if not any(_is_basis(factor.expression) for factor in block.term.factors)
        for column in span
        for prefix in ("", *(f"{label}: " for label in classes))
    }
    values = {
        each.term: float(np.exp(each.estimate))
        for each in coefficients
        if each.term in plain and abs(each.estimate) < _LARGEST_EXPONENT
    }
    return Ratios.model_validate({"kind": kinds[scale], "values": values}) if values else None


def _is_basis(expression: object) -> bool:
    return isinstance(expression, Call) and expression.function in MANY_COLUMNS and expression.function != "lags"


def is_rare_reference(rows: int, commonest: int, levels: int) -> bool:
    """With two levels the one coefficient is as sure whichever is the reference."""
    return levels > 2 and rows < min(_ENOUGH_REFERENCE_ROWS, commonest / 5)


def references(design: Design, sample: Sample) -> tuple[list[Reference], list[Finding]]:
    """Each factor's reference level, and a finding for the first few that are rare."""
    found, findings = [], list[Finding]()
    for factor, names, counts in _coded_factors(design, sample):
        found.append(Reference(factor=factor, level=names[0], rows=counts[0]))
        if is_rare_reference(counts[0], counts.max(), len(names)) and len(findings) < _MOST_RARE:
            commonest: Facts = {"commonest": names[counts.argmax()], "most": int(counts.max())}
            findings.append(finding("note", "rare-reference", **dict(found[-1]), **commonest))
    return found, findings


def _coded_factors(design: Design, sample: Sample) -> Iterator[tuple[str, list[str], Ints]]:
    """Those that drop a level, with their levels and the rows of each. A condition's reference is FALSE."""
    labels = {
        factor.expression: factor.label
        for block in design.blocks
        for factor, margin in zip(block.term.factors, block.margins, strict=True)
        if margin and not block.grouping
        if not (isinstance(factor.expression, Call) and factor.expression.function in CONDITIONS)
    }
    for expression, values in label_factors(design.blocks, sample.columns, design.learned).items():
        if expression in labels and (names := design.levels.get(key_of(expression))):
            positions = levels.positions(values, names, design.strays(expression))
            yield labels[expression], names, np.bincount(positions + 1, minlength=len(names) + 1)[1:]


def plain_intervals(fitted: Fitted, sample: Sample, unit: str, is_sound: bool) -> PlainIntervals | None:
    """The model's own, as R's `summary` gives them, if its assumptions are sound; otherwise a sandwich's."""
    if is_sound and fitted.likelihood and (ses := fitted.standard_errors()) is not None:
        is_asymptotic = fitted.likelihood.basis.kind == PROBABILITY or sample.status is not None
        freedom = np.inf if is_asymptotic else max(len(sample) - len(ses), 1)
        names, values = [each.name for each in fitted.estimates()], [each.value for each in fitted.estimates()]
        rows = t_intervals(names, np.array(values), ses, freedom)
        return PlainIntervals(errors="model", coefficients=rows)
    with suppress(Failure):
        if (sandwich := fitted.intervals(sample, unit)).errors:
            return PlainIntervals(errors=sandwich.errors, coefficients=sandwich.coefficients)
    return None
