"""What a censored time needs of the table and of the folds."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from prefect_parsimony.data.detectors.follow_up import find_start
from prefect_parsimony.data.reading.table import Table
from prefect_parsimony.data.reading.unused import Unused
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets.coding import CodedResponse
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.labels import spelled
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.spec import Spec

_ROWS_EXAMINED = 5_000


def varying_predictors(spec: Spec, table: Table, coded: CodedResponse) -> Iterator[Finding]:
    """Each interval of a subject would pass for a subject, and the risks would be far too low."""
    if coded.values is None or coded.status is None:
        return
    rows = np.arange(min(len(table.frame), _ROWS_EXAMINED))
    named = table.frame.drop(columns=[spec.response, spec.status]).take(rows).reset_index(drop=True)
    numbers = pd.concat([named, Unused.of(table, spec.data).take(rows).typed()], axis=1).select_dtypes("float")
    if start := find_start(numbers.loc[:, ~numbers.columns.duplicated()], coded.values[rows], coded.status[rows]):
        yield finding("refusal", "follow-up.intervals", start=start, column=spec.response)


def inspect_times(spec: Spec, sample: Sample, folds: Folds, holdout: Sample | None) -> Iterator[Finding]:
    """Raises `SpecError` if the rows that the folds test, as the latest are, were not followed for long enough."""
    if not (times := sample.target.risk_at):
        return
    tested = sample.only(()).take(folds.assignment[0] >= 0)
    for name, rows in {"the rows that the folds test": tested, "the held-out rows": holdout}.items():
        if rows and sample.target.as_far_as(rows) != sample.target:
            other = ", or leave `data.time` out" if spec.data.time else ""
            raise SpecError(
                f"risk_at: {name} were followed until {spelled(rows.y.max())} at most, so they cannot test the risk "
                f"by {spelled(times[-1])}. Choose earlier times{other}."
            )
    if not spec.risk_at:
        yield finding("note", "follow-up.default", times=listing(map(spelled, times)))
