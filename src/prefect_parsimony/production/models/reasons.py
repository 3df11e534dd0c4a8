"""Why each row got its prediction, as users get it: a table of contributions, or the names of the largest."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.formulas.gaps import spell
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.contributions import contributions_of, linked
from prefect_parsimony.engines.glm.links import LINKS
from prefect_parsimony.schema.errors import DataError, SpecError, suggestion
from prefect_parsimony.schema.formula.expressions import Column
from prefect_parsimony.schema.labels import matched, spelled

if TYPE_CHECKING:
    from prefect_parsimony.production.models.stored import StoredModel

BASELINE = "baseline"
_CELLS_AT_ONCE = 2**23
_ROUNDING = 1e-12


class Why(ABC):
    """What is asked beside a table of predictions."""

    @abstractmethod
    def told(self, table: pd.DataFrame, model: "StoredModel", sample: Sample, means: Floats) -> pd.DataFrame:
        """The table that is given in its place. Raises `DataError`."""


@dataclass(frozen=True)
class Breakup(Why):
    label: object = None
    """The class to explain; by default each row's likeliest."""

    def told(self, table: pd.DataFrame, model: "StoredModel", sample: Sample, means: Floats) -> pd.DataFrame:
        names, values, _ = _contributions(model, sample, means, self.label)
        return pd.DataFrame(values, table.index, [BASELINE, *(f"`{n}`" if n == BASELINE else n for n in names)])


@dataclass(frozen=True)
class Reasons(Why):
    count: int

    @classmethod
    def of(cls, count: int) -> "Reasons | None":
        if isinstance(count, bool) or not isinstance(count, int | np.integer) or count < 0:
            raise SpecError(f"reasons: expected how many to give for each row, such as 3, not {count!r}.")
        return cls(int(count)) if count else None

    @property
    def names(self) -> list[str]:
        return [f"reason_{rank + 1}" for rank in range(self.count)]

    def told(self, table: pd.DataFrame, model: "StoredModel", sample: Sample, means: Floats) -> pd.DataFrame:
        """A probability's reasons raise it. A number's push it the way that it departs from the baseline."""
        names, values, link = _contributions(model, sample, means, None)
        pushes = np.nan_to_num(values[:, 1 : len(names) + 1 - (sample.exposure is not None)])
        pushes *= (
            np.where(pushes.sum(axis=1, keepdims=True) < 0, -1, 1) if sample.target.has_intervals else LINKS[link].sign
        )
        pushes = np.pad(pushes, ((0, 0), (0, max(self.count - pushes.shape[1], 0))))
        order = np.argsort(-pushes, axis=1, kind="stable")[:, : self.count]
        floor = _ROUNDING * (np.abs(pushes).sum(axis=1, keepdims=True) + np.abs(values[:, :1]))
        order[~(np.take_along_axis(pushes, order, axis=1) > floor)] = -1
        words = pd.array(names, dtype="str")
        return table.assign(
            **{name: words.take(own, allow_fill=True) for name, own in zip(self.names, order.T, strict=True)}
        )


def _contributions(model: "StoredModel", sample: Sample, means: Floats, label: object) -> tuple[list[str], Floats, str]:
    """The predictors' names, with any exposure's last; per row, the baseline and their parts; and the link."""
    document, fitted = model.document, model.fitted
    if document.forecast_origin or fitted is None:
        raise DataError(
            f"{model.name} forecasts from its own earlier forecasts, so a row has no reasons of its own."
            if fitted
            else model.why_unusable
        )
    places = {name: place for place, name in enumerate(document.kinds)}
    columns = sorted(document.columns(), key=lambda column: (places[column.name], column.lag))
    names = [spell(column) if column.lag else column.name for column in columns]
    names += [str(document.job.exposure)] if sample.exposure is not None else []
    values, link = np.full((len(sample), len(names) + 1), np.nan), "identity"
    shown = _classes(document.target.classes, means, label)
    rows = np.flatnonzero(np.isfinite(means).all(axis=tuple(range(1, means.ndim))))
    step = max(_CELLS_AT_ONCE // (len(fitted.design.names()) + 1) // max(len(document.target.classes), 1), 1)
    for start in range(0, len(rows), step):
        some = rows[start : start + step]
        values[some], link = _of_rows(
            model, sample.take(some), means[some], columns, None if shown is None else shown[some]
        )
    return names, values, link


@np.errstate(all="ignore")
def _of_rows(
    model: "StoredModel", rows: Sample, means: Floats, columns: list[Column], classes: Ints | None
) -> tuple[Floats, str]:
    assert model.fitted is not None
    unit = replace(rows, exposure=None)
    rates = means if rows.exposure is None else model.values(unit)
    if rows.target.shape and classes is None:
        rates = rows.target.columns(rates)["prediction"].to_numpy()
    own = contributions_of(model.fitted, unit, model.background).held_to(rates)
    found = [own.baseline, *(own.parts.get(column, np.zeros_like(own.baseline)) for column in columns)]
    if classes is not None:
        found = [each[np.arange(len(rows)), classes] for each in found]
    if rows.exposure is not None:
        found.append(linked(own.link, means) - linked(own.link, rates))
    return np.column_stack(found) + 0.0, own.link


def _classes(classes: tuple[str, ...], means: Floats, label: object) -> Ints | None:
    """Per row, the class to explain, if the response has any."""
    if label is None:
        return means.argmax(axis=1) if classes else None
    if not classes:
        raise SpecError("label: only a response of classes has one to choose.")
    (name,) = matched([spelled(label) if isinstance(label, float) else str(label)], classes)
    if name not in classes:
        raise SpecError(f"label: the response has no class {name!r}.{suggestion(name, classes)}")
    return np.full(len(means), classes.index(name))
