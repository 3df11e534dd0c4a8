"""Rows that are the sums of other rows, and so no observations."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from prefect_parsimony.data.reading.cells import Cells, as_text, drop_rows, match_headers
from prefect_parsimony.data.reading.layout import TOTALS, UNSPACED_TOTALS
from prefect_parsimony.data.reading.numbers import NumberReader
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.data import SkipCause
from prefect_parsimony.schema.spec.data import DataSpec

_WORD = f"(?i)(?:^|[^a-z])(?:{TOTALS})(?:$|[^a-z])|{UNSPACED_TOTALS}"
_LABEL_COLUMNS, _SUMMED_COLUMNS, _LAST_ROWS = 3, 30, 200
_TERMS_TO_POINT_OUT, _TERMS_BEYOND_CHANCE = 5, 12
_ROUNDING = 1e-3


def with_totals(cells: Cells, options: DataSpec, response: str | None) -> Cells:
    """Cells whose rows have their numbers in the source, with a RangeIndex and with any totals among the footer."""
    body = drop_rows(cells.frame, [*cells.blank, *cells.footer])
    findings = list(cells.findings)
    reader = NumberReader(cells, options, {})
    labelled: dict[int, str] = {}
    for _, column in body.iloc[:, :_LABEL_COLUMNS].items():
        if column.dtype.kind in "OU":
            text = (column if column.dtype == "str" else as_text(column)).str.lstrip("-.0123456789")
            if len(words := (distinct := text.drop_duplicates())[distinct.str.contains(_WORD)]):
                labelled |= text[text.isin(words)].to_dict()
    totals = _labelled_totals(_numbers(body, reader), sorted(labelled)) if labelled else []
    if found := match_headers([response] if response else [], list(body.columns)):
        unmarked, is_certain = _unmarked_totals(drop_rows(body, totals), found[str(response)][0], reader)
        if is_certain:
            totals = sorted({*totals, *unmarked})
        elif unmarked:
            findings.append(finding("warning", "totals-row", column=str(response), rows=listing(unmarked)))
    totals = totals if not before_format(2) else []
    if totals:
        findings.append(finding("warning", "rows-skipped.subtotal", rows=listing(totals)))
    if kept := sorted(labelled.keys() - set(totals)):
        word = re.findall(f"(?i){TOTALS}", labelled[kept[0]])[-1]
        findings.append(finding("warning", "totals-row.inner", rows=listing(kept), word=word))
    blank = tuple(map(cells.frame.index.get_loc, cells.blank))
    footer = tuple(map(cells.frame.index.get_loc, (*cells.footer, *totals)))
    frame = cells.frame.reset_index(drop=True)
    skipped = cells.skipped + Counter[SkipCause]({"total": len(totals)})
    return replace(cells, frame=frame, findings=tuple(findings), blank=blank, footer=footer, skipped=skipped)


def _numbers(frame: pd.DataFrame, reader: NumberReader) -> pd.DataFrame:
    """The columns of numbers, by position."""
    columns = {}
    for place, (name, cells) in enumerate(frame.iloc[:, :_SUMMED_COLUMNS].items()):
        with suppress(DataError):  # a decimal mark in doubt is asked about only if the column is used
            if cells.dtype.kind in "iufOU" and (numbers := reader.read(name, cells, required=False)):
                columns[place] = numbers.values.where(numbers.values.abs() < 1e100)
    return pd.DataFrame(columns, frame.index)


def _labelled_totals(numbers: pd.DataFrame, labelled: list[int]) -> list[int]:
    """Those that sum the rows up to the next such row, above or below, to within rounding. Each pass takes a level.

    If most do not, the word is a label and the sums are chance.
    """
    terms = numbers.fillna(0.0)
    terms.loc[labelled] = 0.0
    running = [(part.cumsum(), part.sum()) for part in (terms, terms.abs(), terms != 0)]
    left = labelled
    while left:
        own = numbers.loc[left].fillna(0.0).to_numpy()
        sums, sizes, counts = (np.diff(so_far.loc[left], axis=0, prepend=0, append=[end]) for so_far, end in running)
        found = np.zeros(len(left), dtype=bool)
        for side in (slice(None, -1), slice(1, None)):
            equal = np.abs(own - sums[side]) <= _ROUNDING * sizes[side]
            is_copy = (equal | (own == 0)).all(axis=1) & own.any(axis=1)  # the total of a single row
            found |= (equal & (counts[side] > 1) & (own != 0)).any(axis=1) | is_copy
        if not found.any():
            break
        left = np.array(left)[~found].tolist()
    return sorted(set(labelled) - set(left)) if 2 * len(left) <= len(labelled) else []


def _unmarked_totals(body: pd.DataFrame, response: int, reader: NumberReader) -> tuple[tuple[int, ...], bool]:
    """The rows without a word in which the response sums those above, and whether another column bears that out.

    One column alone proves nothing: visits at months 1, 2, 3 and 6 add up too.
    """
    body = body.iloc[:, [response, *(place for place in range(body.shape[1]) if place != response)][:_SUMMED_COLUMNS]]
    last = _numbers(body.tail(_LAST_ROWS), reader)
    likely = [place for place, values in last.items() if _may_end_in_sum(values.dropna().to_numpy())]
    for rows in dict.fromkeys(_ends_of_runs(own.dropna()) for _, own in _numbers(body.iloc[:, likely], reader).items()):
        terms = _terms_summed(_numbers(body, reader), list(rows)) if rows else {}
        if 0 in terms and sum(terms.values()) >= _TERMS_TO_POINT_OUT:
            return rows, len(terms) > 1 and sum(terms.values()) >= _TERMS_BEYOND_CHANCE
    return (), False


def _terms_summed(numbers: pd.DataFrame, rows: list[int]) -> dict[int, int]:
    """For each column in which all these rows sum the rows above them, to within rounding, how many terms they sum."""
    own, terms = numbers.loc[rows], numbers.drop(rows).fillna(0.0)
    runs = np.searchsorted(rows, terms.index)
    sums, sizes = (
        part.groupby(runs).sum().reindex(range(len(rows))).fillna(part.sum()) for part in (terms, terms.abs())
    )
    adds_up = (np.abs(own.to_numpy() - sums) <= _ROUNDING * sizes).all()
    counts = terms.ne(0).sum()
    return dict(counts[adds_up & (counts > len(rows))].items())


def _may_end_in_sum(last: np.ndarray, runs: int = 3) -> bool:
    """Whether the last value stands out, or it and those before it sum runs. It spares reading whole columns."""
    if len(last) < 4 or not runs:
        return runs < 3
    lengths = np.flatnonzero(np.isclose(np.cumsum(last[-2::-1]), last[-1], rtol=1e-9, atol=0)) + 1
    if len(lengths) and lengths[-1] > 2:
        return len(last) < _LAST_ROWS / 2 or _may_end_in_sum(last[: -lengths[-1] - 1], runs - 1)
    return bool(abs(last[-1]) > 1.1 * np.abs(last[:-1]).max())


def _ends_of_runs(column: pd.Series) -> tuple[int, ...]:
    """The rows of the sums, if the column is nothing but runs of rows, each followed by its exact sum."""
    values = column.to_numpy()
    sums, end, ends = np.cumsum([0, *values]), len(values) - 1, []
    is_grand_total = end > 0 and values[end] != 0 and np.isclose(2 * values[end], sums[end], rtol=1e-9, atol=0)
    if is_grand_total and (inner := _ends_of_runs(column.iloc[:-1])):
        return (*inner, column.index[end])
    while end >= 0:
        near = 1e-9 * abs(values[end])
        start = 0 if abs(sums[end] - values[end]) <= near else int(sums.searchsorted(sums[end] - values[end] - near))
        if np.count_nonzero(values[start:end]) < 3 or abs(values[start:end].sum() - values[end]) > near:
            return ()
        ends.append(end)
        end = start - 1
    return tuple(column.index[ends[::-1]])
