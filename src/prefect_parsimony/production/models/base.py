"""What every fitted model offers, whether it is one model or one for each segment."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeAlias, TypeVar

import pandas as pd

from prefect_parsimony.data.reading.records import Records, frame_of
from prefect_parsimony.production.models import new_data
from prefect_parsimony.production.models.evaluating import Evaluation
from prefect_parsimony.production.models.reasons import Breakup, Reasons, Why
from prefect_parsimony.schema.errors import DataError, SpecError
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.record.basics import Finding

Source: TypeAlias = pd.DataFrame | Records | str | PathLike[str]


@dataclass(frozen=True, eq=False)
class Predictions:
    table: pd.DataFrame
    """`prediction`, with any `low` and `high` or `p_<label>`. A row is blank where a predictor or a lag is missing."""
    outside: dict[str, int]
    """Per column, the rows far outside the training range."""
    findings: tuple[Finding, ...]
    """The reader's warnings, which name any row that it left out."""
    given: pd.DataFrame | Sequence[Mapping[str, Any]]
    paths: tuple[str, ...]
    """The files that were read."""

    @property
    def rows(self) -> pd.DataFrame:
        """The cells as found, a row for each value."""
        return self.given if isinstance(self.given, pd.DataFrame) else frame_of(self.given)

    @property
    def values(self) -> pd.Series:
        return self.table["prediction"]


Result = TypeVar("Result", Predictions, Evaluation)


class FittedModel(ABC):
    """Each also has a `name`, a `version` and the `record` of the selection that it came from."""

    def predict(self, data: Source, **reading: Any) -> pd.Series:
        """The mean response of each row, the probability of the event, or the likeliest class.

        `data` is a DataFrame, a path or a URL, a dict for one row, or a list of dicts.
        `reading` takes the keys of a spec's `data` that say how to read a source, such as `sheet` or `decimal`.
        """
        return _with_warnings(lambda: self.apply(data, **reading)).values

    def predict_frame(self, data: Source, level: float = 0.95, *, reasons: int = 0, **reading: Any) -> pd.DataFrame:
        """`prediction` and, for a number, `low` and `high`, which bound a new observation; for classes, `p_<label>`.

        `reasons` adds so many columns, from `reason_1`, which name the predictors that did most for each prediction.
        """
        return _with_warnings(lambda: self.apply(data, level, why=Reasons.of(reasons), **reading)).table

    def contributions(self, data: Source, label: object = None, **reading: Any) -> pd.DataFrame:
        """`baseline` and a column for each predictor, which add up to each row's prediction on the link's scale.

        For classes they add up to the log odds of the class `label`, by default the row's likeliest.
        """
        table = _with_warnings(lambda: self.apply(data, why=Breakup(label), **reading)).table
        return table.fillna(0.0).where(table.notna().any(axis=1), axis=0)  # a segment's model may lack a predictor

    def forecast(self, future: Source | None = None, level: float = 0.95, **reading: Any) -> pd.DataFrame:
        """The next `horizon` times, with `prediction`, `low` and `high`. `future` has any predictors that they need."""
        return _with_warnings(lambda: self.look_ahead(future, level, **reading)).table

    def to_sql(self, table: str | Sequence[str], dialect: str = "postgres") -> str:
        """One SELECT of the table's columns and `prediction`, with any `p_<label>` and `decision`.

        `dialect` is `postgres`, `duckdb` or `sqlite`. Raises `DataError` if the model has no SQL, and says which has.
        """
        from prefect_parsimony.production.models.sql import to_sql  # sqlglot is slow to import

        return to_sql(self, table, dialect)

    @abstractmethod
    def save(self, folder: str | PathLike[str]) -> None:
        """Write the model and its record to a folder or fsspec URL, for `load_model`."""

    def evaluate(self, data: Source, segment: object = None, **reading: Any) -> pd.DataFrame:
        """A row for each measure on a labelled table: `estimate`, `low`, `high`, `constant` and any benchmarks.

        Under `by` all rows are measured together, or only those of `segment`.
        """
        return _with_warnings(lambda: self.measure(data, segment, **reading)).table

    @abstractmethod
    def measure(self, data: Source, segment: object = None, **reading: Any) -> Evaluation:
        """What `evaluate` gives, with the warnings as values."""

    @abstractmethod
    def tables(self) -> dict[str, pd.DataFrame]:
        """By name: `candidates`, `coefficients`, and whichever others the model has, such as `ratios`."""

    @abstractmethod
    def apply(self, data: Source, level: float | None = None, *, why: Why | None = None, **reading: Any) -> Predictions:
        """What `predict_frame` gives, with the warnings as values."""

    @abstractmethod
    def look_ahead(self, future: Source | None, level: float, *, marked: bool = False, **reading: Any) -> Predictions:
        """What `forecast` gives, with the warnings as values. If `marked`, each row has `filled` and `capped` too."""


def check_level(level: float | None) -> None:
    if level is not None and not 0 < level < 1:
        raise SpecError(f"level: {level} is not between 0 and 1. For 95%, give 0.95.")


def _with_warnings(apply: Callable[[], Result]) -> Result:
    """For callers in Python: findings become warnings, and advice names keyword arguments."""
    try:
        predictions = apply()
    except DataError as error:
        raise DataError(new_data.as_options(str(error), "{}=".format)) from None
    for found in predictions.findings:
        warnings.warn(new_data.as_options(found.message, "{}=".format), stacklevel=3)
    if predictions.outside:
        counts = listing(f"{column} {count:,}" for column, count in predictions.outside.items())
        warnings.warn(f"Rows lie far outside the training range: {counts}.", stacklevel=3)
    return predictions
