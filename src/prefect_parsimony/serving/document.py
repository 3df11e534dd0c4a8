"""model.json: a fitted model as plain values, with no training row and no code."""

from typing import Any, Literal

import numpy as np

from prefect_parsimony.formulas.design import Design
from prefect_parsimony.formulas.expressions import Call, Column, Constant, Expression
from prefect_parsimony.formulas.syntax import Factor
from prefect_parsimony.formulas.terms import Block, Term
from prefect_parsimony.models.conditioning import Scaling
from prefect_parsimony.models.families import Family
from prefect_parsimony.models.fitting import Fitted, FittedEstimator, FittedFormula
from prefect_parsimony.models.model import Model
from prefect_parsimony.record.basics import Part, Score
from prefect_parsimony.spec import DataSpec


class StoredFactor(Part):
    label: str
    expression: dict[str, Any]
    margin: bool


class Profile(Part):
    """How a column's values were distributed: counts by label, or between `edges`."""

    counts: list[int]
    labels: list[str] | None = None
    edges: list[float] = []


class Seen(Part):
    """What tells the rows of a later table that are new."""

    rows: int
    digest: str
    last_time: float | None = None


class Job(Part):
    """A model serves one job; when any of these changes, it has left the spec."""

    response: str
    event: str | None
    exposure: str | None
    trials: str | None


class Expectation(Score):
    """The loss that the model should have on new rows."""

    loss: str
    training: float | None = None
    """Its loss on the rows that it was fitted on."""


class Document(Part):
    format_version: Literal[1, 2] = 2
    name: str
    identity: str
    job: Job
    reading: DataSpec
    kinds: dict[str, Literal["number", "label", "date"]]
    """The columns that a prediction needs."""
    how: dict[str, dict[str, str]] = {}
    """What the reader settled for each of them, such as `decimal`, `unit` or `date_format`."""
    ranges: dict[str, tuple[float, float]]
    profiles: dict[str, Profile]
    seen: Seen
    expected: Expectation | None = None

    family: str | None
    link: str | None
    estimator: str | None
    params: dict[str, Any]
    intercept: bool
    terms: list[list[StoredFactor]]
    learned: dict[str, dict[str, Any]]
    levels: dict[str, list[str]]
    centre: list[float]
    spread: list[float]
    kept: list[int] = []
    scaled_coefficients: list[float] = []
    log_variance: float = 0.0
    coefficients: dict[str, float] = {}
    """The same in the columns' own units, for people to read."""
    versions: dict[str, str] = {}
    """Of the packages whose objects the estimator's file holds."""
    probe: list[float | None] = []
    """The estimator's predictions for a few made-up rows, which it must repeat when it is loaded."""

    @property
    def rows(self) -> int:
        """The usable rows of the table that it was fitted on."""
        return sum(self.profiles[self.job.response].counts)

    def model(self) -> Model:
        blocks = tuple(
            Block(
                Term(tuple(Factor(_expression(factor.expression), factor.label) for factor in term)),
                tuple(factor.margin for factor in term),
            )
            for term in self.terms
        )
        family = Family(self.family, self.link) if self.family and self.link else None
        return Model(self.name, blocks, self.intercept, family, self.estimator, self.params)

    def fitted(self, estimator: Any) -> Fitted:
        model = self.model()
        design = Design(model.blocks, model.intercept, self.learned, self.levels)
        scaling = Scaling(np.array(self.centre), np.array(self.spread))
        if model.family is None:
            return FittedEstimator(design, scaling, estimator, keeps_rows=estimator is None)
        kept, coefficients = np.array(self.kept, dtype=int), np.array(self.scaled_coefficients)
        return FittedFormula(model.family, design, scaling, kept, coefficients, self.log_variance)


def describe(model: Model, fitted: Fitted) -> dict[str, Any]:
    """The fields of a document that come from the fit."""
    fields = {
        "identity": model.identity,
        "family": model.family and model.family.name,
        "link": model.family and model.family.link_name,
        "estimator": model.estimator,
        "params": model.params,
        "intercept": model.intercept,
        "terms": [
            [
                StoredFactor(label=factor.label, expression=_plain(factor.expression), margin=margin)
                for factor, margin in zip(block.term.factors, block.margins, strict=True)
            ]
            for block in model.blocks
        ],
        "learned": fitted.design.learned,
        "levels": fitted.design.levels,
        "centre": fitted.scaling.centre.tolist(),
        "spread": fitted.scaling.spread.tolist(),
    }
    if isinstance(fitted, FittedFormula):
        fields |= {"kept": fitted.kept.tolist(), "scaled_coefficients": fitted.coefficients.tolist()}
        fields |= {"log_variance": fitted.log_variance, "coefficients": fitted.named_coefficients()}
    return fields


def _plain(expression: Expression) -> dict[str, Any]:
    match expression:
        case Column(name, lag):
            return {"column": name, "lag": lag}
        case Constant(value):
            return {"value": value}
        case Call(function, arguments, options):
            return {"function": function, "arguments": list(map(_plain, arguments)), "options": dict(options)}


def _expression(plain: dict[str, Any]) -> Expression:
    if "column" in plain:
        return Column(plain["column"], plain["lag"])
    if "value" in plain:
        return Constant(plain["value"])
    options = tuple(
        (name, tuple(value) if isinstance(value, list) else value) for name, value in plain["options"].items()
    )
    return Call(plain["function"], tuple(map(_expression, plain["arguments"])), options)
