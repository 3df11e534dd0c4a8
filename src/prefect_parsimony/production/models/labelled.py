"""A table with known responses, read as a model's training table was."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from prefect_parsimony.data.detectors.copies import first_equal
from prefect_parsimony.data.reading.cells import Cells, as_text, match_headers
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Target
from prefect_parsimony.production.models import new_data, responses
from prefect_parsimony.production.models.document import Document
from prefect_parsimony.schema.errors import DataError, suggestion
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.spec import DataSpec


@dataclass(frozen=True, eq=False)
class LabelledTable:
    cells: Cells
    options: DataSpec
    document: Document
    record: Record
    """These two are of the model or, under `by`, of any segment's."""
    findings: list[Finding] = field(default_factory=list)
    """It grows as columns are read."""

    @property
    def unit(self) -> str:
        """What the model's folds kept together."""
        scheme = self.record.cv.scheme if self.record.cv else None
        return "time" if scheme == "time" else "groups" if scheme == "group" or self._group_columns else "rows"

    def typed(self, documents: Iterable[Document]) -> pd.DataFrame:
        """The columns that these models need. They are typed together, since few cells may leave a convention open."""
        documents = list(documents)
        kinds = {name: kind for document in documents for name, kind in document.kinds.items()}
        return self._typed(kinds, {name: way for document in documents for name, way in document.how.items()})

    def as_recorded(self, names: Iterable[str], kind: str | None = None) -> pd.DataFrame:
        """Those of the training table's columns that these cells have, as `kind` or else as they were read then."""
        wanted = set(names)
        read = [column for column in (self.record.data.columns if self.record.data else ()) if column.name in wanted]
        return self._typed({each.name: kind or each.kind for each in read}, {each.name: each.how for each in read})

    def sample(self, target: Target) -> Sample:
        """Every row, without predictors. Raises `DataError` if a column that the measures need is absent."""
        job, headers = self.document.job, list(self.cells.frame.columns)
        named = {"weights": self._spec.get("weights"), "trials": job.trials, "exposure": job.exposure}
        sizes = {key: name for key, name in named.items() if name}
        for key, name in {"response": job.response, "status": job.status, **sizes}.items():
            if name and self._found(name) is None:
                raise DataError(f"The measures need the {key} {name}, which the data lack.{suggestion(name, headers)}")
        numbers = self.as_recorded(
            [*sizes.values(), *([] if responses.has_labels(target) else [job.response])], "number"
        )
        if responses.has_labels(target):
            numbers[job.response] = responses.labels_of(self._found(job.response), self.options.missing, target)
        y = responses.coded(numbers[job.response], target, "data.missing")
        arrays: dict[str, Any] = {key: numbers[name].to_numpy(float) for key, name in sizes.items()}
        if job.status:
            status = responses.labels_of(self._found(job.status), self.options.missing, target)
            arrays["status"] = responses.coded(status, target, "data.missing")
        return replace(Sample(np.arange(len(y)), y, {}, target, **arrays), **dict(self._ties()))

    def _ties(self) -> Iterator[tuple[str, Any]]:
        """The rows' groups and times. Predictions may not need them, so only the intervals suffer without them."""
        groups, absent = {name: self._found(name) for name in self._group_columns}, []
        absent += [name for name, cells in groups.items() if cells is None]
        if groups and not absent:
            texts = [as_text(cells) for cells in groups.values()]
            alone = np.logical_or.reduce([each.isna().to_numpy() for each in texts])
            yield "group", np.where(alone, np.arange(len(alone)), first_equal(texts, len(alone)))
        if self.unit == "time" and (time := self.document.reading.time):
            if time in (read := self.as_recorded([time])):
                yield "time", pd.factorize(read[time], sort=True)[0]
            else:
                absent.append(time)
        if absent:
            self.findings.append(finding("warning", "missing-column.intervals", columns=listing(absent)))

    @property
    def _spec(self) -> dict[str, Any]:
        return self.record.spec or {}

    @property
    def _group_columns(self) -> list[str]:
        group = self.document.reading.group
        return [group] if group else list(self._spec.get("cv", {}).get("together", ()))

    def _found(self, name: str) -> pd.Series | None:
        places = match_headers([name], list(self.cells.frame.columns)).get(name)
        return self.cells.frame.iloc[:, places[0]] if places else None

    def _typed(self, kinds: Mapping[str, str], how: Mapping[str, dict[str, str]]) -> pd.DataFrame:
        document = self.document.model_copy(update={"kinds": kinds, "how": how})
        table = new_data.typed(document, self.cells, self.options)
        self.findings.extend(found for found in new_data.warnings_of(document, table) if found not in self.findings)
        return table.frame
