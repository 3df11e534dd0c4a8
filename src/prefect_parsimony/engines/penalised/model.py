"""A penalised candidate: its penalty, and what that leaves of it on some rows."""

import math
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.formulas.terms import Block
from prefect_parsimony.data.sample import Stamp
from prefect_parsimony.engines.model import Model
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.formula.expressions import Call, Column


@dataclass(frozen=True, eq=False)
class Shrunk(Model):
    """A model that has been fitted to some rows. It keeps all its blocks, since other rows may leave other terms."""

    left: tuple[str, ...] = ()
    """The terms that have a coefficient other than zero."""
    k: float = math.nan
    stamp: Stamp | None = None
    failure: Failure | None = None

    @classmethod
    def of(cls, model: Model, **found: Any) -> "Shrunk":
        return cls(**{field.name: getattr(model, field.name) for field in fields(Model)}, **found)

    @classmethod
    def failed(cls, model: Model, failure: Failure, stamp: Stamp) -> "Shrunk":
        cause = Failure(failure.key, failure.facts)  # without the traceback and its arrays
        return cls.of(model, left=tuple(block.term.label for block in model.blocks), stamp=stamp, failure=cause)

    def extends(self, other: Model) -> bool:
        """Only another step with the same lambda is of its kind, so their blocks need rarely be compared."""
        return self is other or super().extends(other)

    @property
    def terms(self) -> list[str]:
        return list(self.left)


def alpha_of(model: Model) -> float:
    """The lasso's share of the penalty."""
    return float(model.params.get("alpha", model.params["penalty"] == "lasso"))


def strength_of(model: Model) -> float:
    """The first step of a path has no lambda, and no penalised term either."""
    return float(model.params.get("lambda", math.inf))


def penalty_of(model: Model) -> list[object]:
    """What the steps of one path share."""
    return [model.family, model.params["penalty"], alpha_of(model), *sorted(unpenalised_terms(model))]


def unpenalised_terms(model: Model) -> list[str]:
    """Those that the spec keeps."""
    return list(model.params.get("unpenalised", ()))


def unpenalised_columns(model: Model, design: Design) -> Flags:
    """Of the design's columns, without an intercept."""
    terms = unpenalised_terms(model)
    flags = np.array([block.term.label in terms for block in design.blocks], dtype=bool)
    return np.repeat(flags, list(map(len, design.spans())))


def sign_of(model: Model, block: Block) -> int:
    """That `monotone` gives the coefficient of a penalised line, or of a rising function of one column; otherwise 0."""
    (factor, *others), directions = block.term.factors, dict(model.directions)
    subject = factor.expression
    while isinstance(subject, Call) and subject.function in ("log", "log1p", "log2", "log10", "sqrt", "scale"):
        subject = subject.arguments[0]
    if others or not isinstance(subject, Column) or block.term.label in unpenalised_terms(model):
        return 0
    return directions.get(subject.name, 0)


def column_bounds(model: Model, design: Design) -> Floats:
    """Per column of the design, without an intercept, the only sign that its coefficient may have, or 0."""
    signs = np.zeros(sum(map(len, design.spans())))
    for block, span in zip(design.blocks, design.spans(), strict=True) if model.directions else ():
        signs[span.start - design.intercept] = sign_of(model, block)
    return signs
