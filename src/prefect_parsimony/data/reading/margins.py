"""Rows of words at either end of a table: facts about the columns under the header, and notes below."""

import re
from collections.abc import Iterable
from itertools import takewhile
from statistics import mode

from prefect_parsimony.data.reading.cells import MISSING_MARKS, MISSING_WORDS

Rows = dict[int, list[str]]
"""The text of each cell, by the number of its row."""


def shape(cell: str) -> str:
    """`9` for any number, `9-9-9` for a date, `a 9` for a month with its year, and nothing for a missing value."""
    if cell.lower() in MISSING_WORDS or re.fullmatch(MISSING_MARKS, cell):
        return ""
    cell = re.sub(r"(?i)\d[\d.,' ]*(?<! )(e[-+]?\d+)?|\binf(inity)?\b", "9", cell)
    return "9" if re.fullmatch(r"\W*9\W*", cell) else re.sub(r"[^\W\d]+", "a", cell)


class Shapes:
    """What the columns of figures and times look like, as rows from the middle of the table show."""

    def __init__(self, middle: Iterable[list[str]]) -> None:
        self._usual: dict[int, str] = {}
        for place, cells in enumerate(zip(*middle, strict=True)):
            shapes = [*filter(None, map(shape, cells))]
            figures = [each for each in shapes if "9" in each]
            if len(figures) > 1 and 2 * figures.count(mode(figures)) >= len(shapes):
                self._usual[place] = mode(figures)

    def fits(self, row: list[str]) -> bool:
        """Whether some figure stands where it belongs."""
        return any(shape(row[place]) == usual for place, usual in self._usual.items())

    def margin(self, rows: Rows, set_apart: Iterable[int] = ()) -> list[int]:
        """From an end of the table inwards, the rows that have words where figures belong.

        One odd text is a faulty cell, and texts that repeat are labels. Neither makes a margin, unless an empty row
        sets it apart, as it does the rows in `set_apart`.
        """
        odd = list(takewhile(lambda number: self._misfits(rows[number]) or not self.fits(rows[number]), rows))
        apart = set(set_apart) if self._usual else set()
        if apart and apart <= {number for number in odd if not self.fits(rows[number])}:
            return sorted(apart)
        while odd and (self.fits(rows[odd[-1]]) or not self._misfits(rows[odd[-1]])):
            odd.pop()
        cells = [cell for number in odd for cell in self._misfits(rows[number])]
        has_words = any("9" not in shape(text) for _, text in cells)
        return odd if has_words and len(set(cells)) > max(len(cells) / 2, 1) else []

    def _misfits(self, row: list[str]) -> list[tuple[int, str]]:
        return [(place, row[place]) for place, usual in self._usual.items() if shape(row[place]) not in ("", usual)]
