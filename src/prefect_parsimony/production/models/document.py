"""model.json: a fitted model as plain values, with no code and, unless it forecasts, no training row."""

import math
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import ConfigDict, Field, field_validator, model_validator

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.formulas.terms import Block, Term, columns_in
from prefect_parsimony.data.targets import CensoredTime, Classes, Event, Number, Successes, Target
from prefect_parsimony.data.targets.cap import Cap
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.registry import engine_named
from prefect_parsimony.evaluation.intervals.conformal import Calibration
from prefect_parsimony.production.identity import Job
from prefect_parsimony.production.models.origin import ForecastOrigin
from prefect_parsimony.schema.formula.expressions import Call, Column, Constant, Expression
from prefect_parsimony.schema.formula.syntax import Factor
from prefect_parsimony.schema.record.basics import Part, Score
from prefect_parsimony.schema.spec import DataSpec
from prefect_parsimony.schema.spec.costs import CostsSpec


class StoredFactor(Part):
    label: str
    expression: dict[str, Any]
    margin: bool
    fills: bool = False
    rare_labels: int = 0
    can_separate: bool = False
    unmarked: list[str] = []
    grouping: bool = False
    """These five are its term's, as `Block` has them."""


class Profile(Part):
    """How a column's values were distributed: counts by label, or between `edges`."""

    counts: list[int]
    labels: list[str] | None = None
    edges: list[float] = []


class LevelTotal(Part):
    rows: int
    exposure: float | None = None
    """The sum of their exposures, trials or weights, or of the product of those that the job has, if it has any."""


class Seen(Part):
    """What tells the rows of a later table that are new."""

    rows: int
    digest: str
    last_time: float | None = None
    marks: list[int] = []
    """Hashes of some sets of rows, which a later table shares in any order of its rows."""


class Expectation(Score):
    """The loss that the model should have on new rows."""

    loss: str
    training: float | None = None
    """Its loss on the rows that it was fitted on."""


class Component(Part):
    """A model before its fit: the stored one, or one that it averages."""

    name: str
    engine: str
    family: str | None
    link: str | None
    estimator: str | None
    params: dict[str, Any]
    intercept: bool
    terms: list[list[StoredFactor]]
    other_terms: list[list[StoredFactor]] = []
    parts: list["Component"] = []
    shares: list[float] = []
    directions: list[tuple[str, int]] = []

    @classmethod
    def of(cls, model: Model) -> "Component":
        return cls(
            name=model.name,
            engine=model.engine.name,
            family=model.family,
            link=model.link,
            estimator=model.estimator,
            params=model.params,
            intercept=model.intercept,
            terms=stored_terms(model.blocks),
            other_terms=stored_terms(model.other_blocks),
            parts=[Component.of(part) for part in model.parts],
            shares=list(model.shares),
            directions=list(model.directions),
        )

    def model(self) -> Model:
        """Raises `SpecError` if no installed package has its engine."""
        kind = self.family, self.link, self.estimator, self.params
        parts = tuple(part.model() for part in self.parts)
        return Model(
            self.name,
            _blocks(self.terms),
            self.intercept,
            engine_named(self.engine),
            *kind,
            _blocks(self.other_terms),
            parts,
            tuple(self.shares),
            directions=tuple(self.directions),
        )


class Document(Component):
    """Any further keys are the engine's own state."""

    model_config = ConfigDict(extra="allow")

    format_version: Literal[1, 2, 3] = 3
    identity: str
    job: Job
    reading: DataSpec
    kinds: dict[str, Literal["number", "label", "date"]]
    """The columns that a prediction needs."""
    predicts_from: list[str] = []
    """Which of the group and the time are among them."""
    how: dict[str, dict[str, str]] = {}
    """What the reader settled for each of them, such as `decimal`, `unit` or `date_format`."""
    ranges: dict[str, tuple[float, float]]
    profiles: dict[str, Profile]
    seen: Seen
    expected: Expectation | None = None
    calibration: Calibration | None = None
    cap: Cap | None = None
    costs: CostsSpec | None = None
    level_totals: dict[str, dict[str, LevelTotal]] = {}
    """By factor and level, of the rows that it was fitted on."""
    forecast_origin: ForecastOrigin | None = Field(default=None, alias="outset")
    """With a horizon or a model of the series."""
    unstored: str | None = None
    """Why the files hold no model that can predict."""

    learned: dict[str, dict[str, Any]]
    levels: dict[str, list[str]]
    coefficients: dict[str, float] = {}
    """In the columns' own units, for people to read."""

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, values: Any) -> Any:
        """It knew two kinds of model, and named neither."""
        if isinstance(values, dict) and values.get("format_version") == 1:
            return {"engine": "glm" if values.get("family") else "sklearn"} | values
        return values

    @field_validator("job")
    @classmethod
    def _with_classes(cls, job: Job) -> Job:
        """Format 1 had none."""
        return job.model_copy(update={"classes": job.classes or []})

    @property
    def target(self) -> Target:
        job = self.job
        if job.status:
            return CensoredTime(job.response, job.event, status=job.status, risk_at=tuple(job.risk_at))
        kind = Classes if job.classes else Successes if job.trials else Number if job.event is None else Event
        return kind(job.response, job.event, tuple(job.classes or ()))

    @property
    def cutoff(self) -> float | None:
        """The probability above which `decision` is true."""
        return self.costs.cutoff if self.costs else None

    def columns_for(self, means: Floats) -> pd.DataFrame:
        """Predictions as users get them, with the decision if there are costs."""
        table = self.target.columns(means)
        if self.cutoff is None:
            return table
        return table.assign(decision=pd.arrays.BooleanArray(means > self.cutoff, np.isnan(means)))

    @property
    def rows(self) -> int:
        """The usable rows of the table that it was fitted on."""
        return sum(self.profiles[self.job.response].counts)

    def design(self) -> Design:
        return Design(_blocks(self.terms), self.intercept, self.learned, self.levels)

    def blocks(self) -> tuple[Block, ...]:
        return _blocks([*self.terms, *self.other_terms])

    def columns(self) -> list[Column]:
        return columns_in(self.blocks())

    def known_in_advance(self) -> dict[str, int]:
        """The predictors of which a forecast needs future values, each with its shortest lag."""
        horizon = self.forecast_origin.horizon if self.forecast_origin else 1
        given = self.job.response, self.reading.time, self.reading.group
        columns = [*self.columns(), *([Column(self.job.exposure)] if self.job.exposure else [])]
        needed = (column for column in columns if column.lag < horizon and column.name not in given)
        return {column.name: column.lag for column in sorted(needed, key=lambda column: -column.lag)}


def stored_terms(blocks: Iterable[Block]) -> list[list[StoredFactor]]:
    return [
        [
            StoredFactor(
                label=factor.label,
                expression=_plain(factor.expression),
                margin=margin,
                fills=block.fills,
                rare_labels=block.rare_labels,
                can_separate=block.can_separate,
                unmarked=sorted(block.unmarked),
                grouping=block.grouping,
            )
            for factor, margin in zip(block.term.factors, block.margins, strict=True)
        ]
        for block in blocks
    ]


def _blocks(terms: list[list[StoredFactor]]) -> tuple[Block, ...]:
    return tuple(
        Block(
            Term(tuple(Factor(_expression(factor.expression), factor.label) for factor in term)),
            tuple(factor.margin for factor in term),
            term[0].fills,
            term[0].rare_labels,
            term[0].can_separate,
            frozenset(term[0].unmarked),
            term[0].grouping,
        )
        for term in terms
    )


def _plain(expression: Expression) -> dict[str, Any]:
    match expression:
        case Column(name, lag):
            return {"column": name, "lag": lag}
        case Constant(float(value)) if math.isinf(value):  # JSON has no infinity
            return {"infinite": repr(value)}
        case Constant(value):
            return {"value": value}
        case Call(function, arguments, options):
            return {"function": function, "arguments": list(map(_plain, arguments)), "options": dict(options)}


def _expression(plain: dict[str, Any]) -> Expression:
    if "column" in plain:
        return Column(plain["column"], plain["lag"])
    if "infinite" in plain:
        return Constant(float(plain["infinite"]))
    if "value" in plain:
        return Constant(plain["value"])
    options = tuple(
        (name, tuple(value) if isinstance(value, list) else value) for name, value in plain["options"].items()
    )
    return Call(plain["function"], tuple(map(_expression, plain["arguments"])), options)
