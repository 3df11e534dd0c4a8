"""One model's scored rows for each chunk of a batch."""

import numpy as np
import pandas as pd

from prefect_parsimony.data.reading.cells import Cells
from prefect_parsimony.production.models.reasons import Reasons
from prefect_parsimony.production.models.segmented import SegmentedModel, stacked
from prefect_parsimony.production.models.stored import MARKS
from prefect_parsimony.production.scoring.batch import AnyModel, BatchPart, BatchReader, conventions
from prefect_parsimony.production.scoring.health import Health
from prefect_parsimony.production.scoring.layout import VERSION, key_columns, key_text
from prefect_parsimony.production.scoring.outcome import BrokenBatch
from prefect_parsimony.schema.errors import DataError, SpecError
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.spec import Spec


class BatchScorer:
    def __init__(self, spec: Spec, model: AnyModel, health: Health | None = None) -> None:
        """`health` is shown every part. Only the model that it watches needs intervals and reasons."""
        self._spec, self._model, self._health = spec, model, health
        self._reader = BatchReader(spec, model)
        self._level = spec.require_scoring().level
        self._reasons = Reasons.of(spec.require_scoring().reasons if health else 0)
        self.needs_other_rows = self._reader.needs_other_rows
        self.warnings: list[str] = []
        """They quote no cell."""

    def rows(self, cells: Cells | None) -> pd.DataFrame:
        """The keys, the predictions and the version: for each of the cells' rows or, with a horizon, the next times."""
        parts = list(self._reader.parts(cells)) if cells is not None else []
        if self._health:
            for part in parts:
                self._health.add(part)
        if self._spec.horizon:
            return self._forecasts(cells)
        if not parts:
            return pd.DataFrame()
        order = np.argsort(np.concatenate([part.rows for part in parts]))
        keys = pd.concat([part.keys for part in parts], ignore_index=True)
        versions = [part.model.version if part.model else self._model.version for part in parts]
        versions_by_row = pd.Series(versions, dtype="str").repeat([len(part.rows) for part in parts])
        table = stacked([self._predictions(part) for part in parts])
        return pd.concat([keys, table], axis=1).assign(**{VERSION: versions_by_row.array}).take(order)

    def _predictions(self, part: BatchPart) -> pd.DataFrame:
        if part.model is None:
            document = next(iter(self._reader.models.values())).document
            blank = document.columns_for(np.full((len(part.rows), *document.target.shape), np.nan))
            blank = blank.assign(**dict.fromkeys(self._reasons.names if self._reasons else (), pd.Series(dtype="str")))
            return blank.assign(**dict.fromkeys(MARKS, False))
        try:
            table = part.model.score(part.frame, self._level if self._health else None, self._reasons)
        except DataError:  # its text may quote a cell
            raise BrokenBatch(
                "unusable", "The model cannot predict for these rows. `parsimony predict` says why."
            ) from None
        if self._health:
            self._health.add_predictions(part, table["prediction"])
        return table

    def _forecasts(self, cells: Cells | None) -> pd.DataFrame:
        spec, model, models = self._spec, self._model, self._reader.models
        if not all(each.forecaster for each in models.values()):
            raise SpecError("The model in force was selected without a `horizon`. Run the spec first.")
        try:
            future = None if cells is None else cells.frame
            made = model.look_ahead(future, self._level, marked=True, **conventions(spec.require_scoring()))
        except DataError:  # its text may quote a cell
            needed = [name for each in models.values() for name in each.document.known_in_advance()]
            needs = f" They need the future values of {listing(needed)} in `scoring.source`." if needed else ""
            raise BrokenBatch("unusable", f"No forecasts can be made.{needs} `parsimony forecast` says more.") from None
        if codes := [found.key for found in made.findings]:
            self.warnings.append(f"The forecasts have warnings ({listing(codes)}), which `parsimony forecast` prints.")
        table, keys = made.table, key_columns(spec)
        if isinstance(model, SegmentedModel):
            versions = {label: each.version for label, each in models.items()}
            table[VERSION] = table[model.by].map(versions).fillna(model.version)  # a new series rests on all
        else:
            table[VERSION] = model.version
        texts = {name: key_text(table[name].astype(object)) for name in keys if name != spec.data.time}
        return table.assign(**texts)[[*keys, *table.columns.drop(keys)]]
