"""The protocol of an engine whose fits can be written as SQL. Its part is the file `sql.py` in its own folder."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.conditioning import Scaling
from prefect_parsimony.data.formulas.bases import Learned
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sql import functions as fn
from prefect_parsimony.data.sql.columns import Labelled, SqlColumns
from prefect_parsimony.data.sql.design import SqlDesign
from prefect_parsimony.data.sql.evaluation import SqlEvaluator
from prefect_parsimony.data.sql.values import Inexpressible, Sql, integer, of
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.model import Model
from prefect_parsimony.schema.formula.expressions import Expression

__all__ = ["Inexpressible", "SqlRows", "WritesSql", "linear", "means_of"]


@dataclass(frozen=True, eq=False)
class SqlRows:
    """What a `Sample` is to `predict`."""

    columns: SqlColumns
    exposure: Sql = field(default=of(1.0))
    _designs: dict[Design, SqlDesign] = field(default_factory=dict)

    @property
    def offset(self) -> Sql:
        return fn.log(self.exposure)

    @property
    def learned(self) -> dict[str, Learned]:
        """By all the designs that were asked for."""
        return {key: own for design in self._designs for key, own in design.learned.items()}

    def design(self, design: Design) -> SqlDesign:
        return self._designs.setdefault(design, SqlDesign(design, self.columns))

    def labelled(self, expression: Expression, names: Sequence[str], design: Design | None = None) -> Labelled:
        """A factor of labels, coded by these. One that learns, as cut() may, needs its design."""
        own = SqlEvaluator(self.columns, design.learned if design else {}).labels(expression, names)
        places = {name: at for at, name in enumerate(names)}
        if own.names == tuple(names):
            return own
        codes = (integer(places.get(name, len(names))) for name in own.names)
        return Labelled(own.mapped(codes, integer(len(names))), tuple(names))


class WritesSql(ABC):
    @abstractmethod
    def sql(self, model: Model, fitted: Fitted, rows: SqlRows) -> list[Sql]:
        """`fitted.predict(sample).mean`, a value for each of its columns. Raises `Inexpressible`.

        What it gives for a row that `predict` is never shown, such as an incomplete one, is not used.
        """


def means_of(model: Model, fitted: Fitted, rows: SqlRows) -> list[Sql]:
    if not isinstance(model.engine, WritesSql):
        raise Inexpressible(f"the engine {model.engine.name} writes none")
    return model.engine.sql(model, fitted, rows)


def linear(rows: SqlRows, design: Design, scaling: Scaling, kept: Ints, coefficients: Floats) -> Sql:
    """The scaled design's kept columns times their coefficients."""
    slopes = np.zeros(len(scaling.centre))
    slopes[kept] = coefficients / scaling.spread[kept]
    return rows.design(design).linear(slopes, scaling.centre)
