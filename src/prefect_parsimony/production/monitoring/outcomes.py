"""Reading the outcomes, and joining them to the scored rows."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Flags, Ints
from prefect_parsimony.data.reading.cells import match_headers
from prefect_parsimony.data.reading.sources import Data, read_cells
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.times import zones
from prefect_parsimony.data.times.sums import sum_by
from prefect_parsimony.production.models import new_data, responses
from prefect_parsimony.production.models.document import Document
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.monitoring.performance import Outcomes
from prefect_parsimony.production.scoring.layout import key_columns, key_text
from prefect_parsimony.schema.errors import DataError, suggestion
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.spec import MonitoringSpec, Spec

_STEPS_THAT_COUNT = 3  # the errors of one forecast share their origin's luck, however many steps it has
_Y, _STATUS, _WEIGHTS, _TRIALS, _GROUP = (f"outcome {role}" for role in ("y", "status", "weights", "trials", "group"))


@dataclass(frozen=True, eq=False)
class KnownOutcomes:
    spec: Spec
    table: pd.DataFrame
    """The keys, and what came, under names that no scored column has."""
    keys: list[str]

    @classmethod
    def read(cls, spec: Spec, model: StoredModel, data: Data = None) -> "KnownOutcomes":
        """The columns are typed as `model` was fitted on them. Rows without a response are still awaited."""
        try:
            return cls._read(spec, model, data)
        except DataError as error:  # the reader's advice names the keys of `data`
            keys = "|".join(MonitoringSpec.model_fields)
            raise DataError(re.sub(rf"`data\.({keys})`", r"`monitoring.\1`", str(error))) from None

    @classmethod
    def _read(cls, spec: Spec, model: StoredModel, data: Data) -> "KnownOutcomes":
        options = (spec.monitoring or MonitoringSpec()).options(spec.data)
        cells = read_cells(options, spec.folder, data)[0]
        headers, document = list(cells.frame.columns), model.document
        outcomes = list(filter(None, [spec.response, spec.status]))
        places = match_headers([*key_columns(spec), *filter(None, [spec.data.group]), *outcomes], headers)
        keys = [name for name in key_columns(spec) if name != spec.by or name in places or not spec.data.id]
        sizes = {own: name for own, name in ((_WEIGHTS, spec.weights), (_TRIALS, spec.trials)) if name}
        kinds = dict.fromkeys(sizes.values(), "number") | (
            {} if responses.has_labels(document.target) else {spec.response: "number"}
        )
        if (time := spec.data.time) in keys and time:
            kinds[time] = document.kinds.get(time) or _kind_of(model, time)
        typed = new_data.typed(document.model_copy(update={"kinds": kinds}), cells, options).frame
        for name in (*keys, *outcomes, *sizes.values()):
            if name not in typed and name not in places:
                raise DataError(f"The outcomes need the column {name}, which they lack.{suggestion(name, headers)}")
        found = {name: cells.frame.iloc[:, at[0]] for name, at in places.items()}
        if spec.data.sum_by and time:  # the outcomes are a log, as the training rows were
            labels = {name: key_text(found[name]) for name in keys if name != time}
            if len(log := typed[[time, spec.response]].assign(**labels).dropna()):
                sums = sum_by(log, spec.data.sum_by, time, spec.response, list(labels), model.inputs.zone).frame
                typed, found = sums[[time, spec.response]], {name: sums[name] for name in labels}
        columns = {name: _in_utc(typed[name], model) if name in typed else key_text(found[name]) for name in keys}
        columns |= {own: typed[name] for own, name in sizes.items()}
        if spec.response in typed:
            columns[_Y] = typed[spec.response]
        else:
            columns[_Y] = responses.labels_of(found[spec.response], options.missing, document.target)
        if spec.status:
            columns[_STATUS] = responses.labels_of(found[spec.status], options.missing, document.target)
        if spec.data.group in found:
            columns[_GROUP] = key_text(found[spec.data.group])
        table = pd.DataFrame(columns).dropna(subset=[*keys, _Y]).drop_duplicates()
        if repeated := int(table.duplicated(keys).sum()):
            raise DataError(f"{repeated:,} rows of the outcomes repeat an earlier {listing(keys)}, with other values.")
        return cls(spec, table, keys)

    def joined(self, scores: pd.DataFrame) -> pd.DataFrame:
        """The scored rows that have a prediction and an outcome."""
        scores = scores[scores["prediction"].notna()]
        for name in self.keys:
            if self.table[name].dtype.kind == "M" and isinstance(scores[name].dtype, pd.DatetimeTZDtype):
                scores = scores.assign(**{name: scores[name].dt.tz_convert(None)})
        return scores.merge(self.table, on=self.keys)

    def check_segments(self, joined: pd.DataFrame) -> None:
        """An id need only be unique within its segment."""
        by = self.spec.by
        if by and by not in self.keys and joined.drop_duplicates([by, *self.keys]).duplicated(self.keys).any():
            raise DataError(
                f"Several segments share an {listing(self.keys)}, so the outcomes need the column {by} too."
            )

    def of_version(self, joined: pd.DataFrame, document: Document, batches: Ints) -> Outcomes | None:
        """Without the rows that cannot be scored, such as those of a class that the model lacks. None if all are."""
        target, y = document.target, responses.coded(joined[_Y], document.target, "monitoring.missing")
        sizes = {own: joined[own].to_numpy(dtype=float) for own in (_WEIGHTS, _TRIALS) if own in joined}
        rows = Sample(np.arange(len(y)), y, {}, target, sizes.get(_WEIGHTS), sizes.get(_TRIALS))
        if _STATUS in joined:
            rows = replace(rows, status=responses.coded(joined[_STATUS], target, "monitoring.missing"))
        usable = responses.are_usable(rows)
        if target.risk_at:
            rows, usable = _followed(rows, usable, batches)
        if not usable.any():
            return None
        rows, joined, batches, missed = rows.take(usable), joined[usable], batches[usable], None
        if {"low", "high"} <= set(joined):
            low, high = (joined[end].to_numpy(dtype=float) for end in ("low", "high"))
            missed = np.where(np.isnan(low + high), np.nan, (rows.y < low) | (rows.y > high))
        origin = document.forecast_origin
        share = min(_STEPS_THAT_COUNT / origin.horizon, 1) if origin else 1.0
        units = self._units(joined, batches, is_forecast=bool(origin))
        return Outcomes(rows, rows.target.predicted(joined), batches, units, share, missed)

    def _units(self, joined: pd.DataFrame, batches: Ints, *, is_forecast: bool) -> Ints:
        """The series of one time; or the rows of one group, within a batch if the groups go on in time."""
        time, own = self.spec.data.time, np.arange(len(joined))
        if is_forecast and time in joined:
            return np.asarray(pd.factorize(joined[time])[0])
        if _GROUP not in joined:
            return own
        groups = pd.factorize(joined[_GROUP])[0]
        return np.asarray(pd.factorize(np.where(groups < 0, -1 - own, groups + len(own) * batches * bool(time)))[0])


def _followed(rows: Sample, usable: Flags, batches: Ints) -> tuple[Sample, Flags]:
    """A batch is awaited until its follow-up reaches the first time of `risk_at`. The times that all reach count.

    Before then only its events are known, and they alone would make any model look wrong.
    """
    times, longest = rows.target.risk_at, np.zeros(batches.max(initial=0) + 1)
    np.maximum.at(longest, batches[usable], rows.y[usable])
    reached = tuple(time for time in times if time <= longest[longest >= times[0]].min(initial=np.inf))
    return replace(rows, target=replace(rows.target, risk_at=reached)), usable & (longest[batches] >= times[0])


def _kind_of(model: StoredModel, name: str) -> str:
    columns = model.record.data.columns if model.record.data else []
    return next((column.kind for column in columns if column.name == name), "date")


def _in_utc(times: pd.Series, model: StoredModel) -> pd.Series:
    """With no zone attached. Times that never had one, and numbers, stay as they are."""
    times = zones.in_zone(times, model.inputs.zone) if times.dtype.kind == "M" else times
    return times.dt.tz_convert(None) if isinstance(times.dtype, pd.DatetimeTZDtype) else times
