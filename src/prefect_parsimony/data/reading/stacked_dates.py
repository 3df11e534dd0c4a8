"""Dates in the files of a glob, which need not agree on the order of day and month."""

from pathlib import Path

import pandas as pd

from prefect_parsimony.data.reading import dates
from prefect_parsimony.data.reading.date_order import order_of
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding

_OPEN_ORDER = r"[0-9]{1,2}[-/. ][0-9]{1,2}[-/. ][0-9]"


def compare_files(name: str, text: pd.Series, files: pd.Series, usual: str | None) -> tuple[Finding, ...]:
    """Refuse files that show different orders, and point out those that only take theirs from the others."""
    shown: dict[str, str] = {}
    unsettled = []
    open_order = text.str.match(_OPEN_ORDER)
    for path, own in text[open_order].groupby(files[open_order], observed=True):
        try:
            read = dates.from_text(name, own, None, usual)
        except DataError:
            unsettled.append(Path(path).name)
            continue
        if (read.values.dt.day != read.values.dt.month)[read.values.notna()].any():
            pattern = read.how["date_format"]
            shown.setdefault(order_of(pattern), f'"{pattern}" in {Path(path).name}')
    if len(shown) > 1:
        raise DataError(
            f"The dates in {name} are written as {' but as '.join(shown.values())}. `data.date_format` holds for all "
            "files, so export them again with one order of day, month and year."
        )
    return (finding("warning", "files-differ.dates", column=name, files=listing(unsettled)),) if unsettled else ()
