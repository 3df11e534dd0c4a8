"""Whether a batch looks broken: an extract that lost a column's values, or changed its codes or its unit.

Each check counts the rows that show a symptom. It holds the batch only if their share is beyond what it tolerates, and
by more than chance allows, so a small batch needs stronger signs. Mere drift is left to monitoring, and a batch may be
any subset of the population, such as one month or one region.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.production.drift import gaps_in_training
from prefect_parsimony.production.models.document import Document, Profile
from prefect_parsimony.production.scoring.batch import BatchPart
from prefect_parsimony.production.scoring.outcome import Hold
from prefect_parsimony.schema.labels import matched
from prefect_parsimony.schema.spec import Spec

_LEVEL = 0.001  # for all of a batch's checks together
_RISE = 0.1  # in the share of gaps, new labels or far values
_MOST_DROPPED = 0.5
_MOST_TIED = 0.005
_FEWEST_UNTIED_EDGES = 3
_BLANK = "no-predictions"
_SYMPTOMS = {
    _BLANK: "The model has no prediction",
    "gaps": "{column} is missing",
    "new-labels": "{column} has a label that training never saw",
    "scale": "{column} is far outside its training range",
    "zeros": "{column} is zero",
    "constant": "{column} hardly varies",
}


@dataclass
class _Count:
    tolerated: float
    hits: int = 0
    rows: int = 0
    low: float = np.inf
    high: float = -np.inf


class Health:
    def __init__(self, spec: Spec, labels: set[str]) -> None:
        """`labels` are those of the segments that training saw, with or without a model."""
        self._spec, self._labels = spec, labels
        self._counts: dict[tuple[str, str], dict[str, _Count]] = defaultdict(dict)

    def add(self, part: BatchPart) -> None:
        unchecked, limits = self._spec.require_scoring().unchecked, self._spec.hold
        if (by := self._spec.by) and by not in unchecked and limits.levels:
            count = self._counts["new-labels", by].setdefault("", _Count(_RISE))
            count.hits += len(part.frame) * (part.label not in self._labels)
            count.rows += len(part.frame)
        if part.model is None:
            return
        document = part.model.document
        for name in _predictors(document):
            if name in unchecked or name not in part.frame:
                continue
            values, profile = part.frame[name], document.profiles.get(name)
            if limits.levels:
                gaps = values.isna() | np.isinf(values) if values.dtype.kind == "f" else values.isna()
                self._count("gaps", name, part, gaps.sum(), len(values), self._usual_gaps(document, name))
            if limits.levels and profile and profile.labels is not None and values.dtype == "category":
                # Good and Turing: about as many rows have a new label as had a label of their own in training.
                usual = _tolerated(profile.counts.count(1), sum(profile.counts))
                self._count("new-labels", name, part, _new_labels(values, profile.labels), values.count(), usual)
            if limits.scale and name in document.ranges and document.kinds[name] == "number":
                self._numbers(name, part, document, values.to_numpy()[np.isfinite(values)])

    def add_predictions(self, part: BatchPart, predictions: pd.Series) -> None:
        """Rows lose their predictions in other ways too, as by the logarithm of a negative number."""
        if part.model is None or part.model.inputs.needs_other_rows or not self._spec.hold.levels:
            return
        document = part.model.document
        if not set(document.kinds) & set(self._spec.require_scoring().unchecked):
            tolerated = _tolerated(self._dropped(document), document.rows)
            self._count(_BLANK, "", part, predictions.isna().sum(), len(predictions), tolerated)

    def holds(self) -> tuple[Hold, ...]:
        """Missing predictions are named only where nothing explains them."""
        found = tuple(self._holds())
        return tuple(hold for hold in found if hold.code != _BLANK) or found

    def _holds(self) -> Iterator[Hold]:
        """Each check is made on the whole batch, and on each segment."""
        tests = sum(len(counts) + (len(counts) > 1) for counts in self._counts.values())
        for (code, column), counts in self._counts.items():
            found = [label for label, count in counts.items() if _chance([count]) < _LEVEL / tests]
            shown = [counts[label] for label in found] or list(counts.values())
            if found or _chance(shown) < _LEVEL / tests:
                hits, rows = sum(count.hits for count in shown), sum(count.rows for count in shown)
                segments = tuple(filter(None, found))
                where = f" of {len(segments):,} of the segments" if segments else ""
                message = f"{_SYMPTOMS[code].format(column=column)} in {hits:,} of {rows:,} rows{where}."
                yield Hold(code, message, column or None, segments)

    def _count(self, code: str, column: str, part: BatchPart, hits: int, rows: int, tolerated: float) -> _Count:
        count = self._counts[code, column].setdefault(part.label, _Count(tolerated))
        count.hits, count.rows = count.hits + int(hits), count.rows + int(rows)
        return count

    def _usual_gaps(self, document: Document, name: str) -> float:
        gaps = gaps_in_training(document, name) if name in document.profiles else 0
        fills = any(block.fills for block in document.blocks())
        return _tolerated(gaps if fills else max(gaps, self._dropped(document)), document.rows)

    def _dropped(self, document: Document) -> int:
        """A model has no count of the rows that its run dropped, but they were no more than the spec allows."""
        return int(min(self._spec.data.max_dropped, _MOST_DROPPED) * document.rows)

    def _numbers(self, name: str, part: BatchPart, document: Document, values: Floats) -> None:
        (low, high), factor = document.ranges[name], self._spec.hold.scale
        far = np.abs(values - (low + high) / 2) > factor * (high - low) / 2
        if low > 0:
            far |= values < low / factor
        # A count of time, such as a year, soon leaves a short range, but grows only by a small share of itself.
        far &= ~((low > 0) & (values >= low) & (values <= high * (1 + 1 / factor)))
        self._count("scale", name, part, far.sum(), len(values), _tolerated(0, document.rows))
        if not ((profile := document.profiles.get(name)) and _is_continuous(profile)):
            return
        shares = np.array(profile.counts) / sum(profile.counts)
        at_zero = np.searchsorted(profile.edges, 0, "left") + np.searchsorted(profile.edges, 0, "right")
        self._count("zeros", name, part, (values == 0).sum(), len(values), (1 + shares[at_zero]) / 2)
        if not (document.reading.time or document.reading.group):  # the rows of one time or group may well agree
            count = self._count("constant", name, part, 0, len(values), (1 + shares.max()) / 2)
            count.low, count.high = values.min(initial=count.low), values.max(initial=count.high)
            is_narrow = count.high - count.low < (profile.edges[-1] - profile.edges[0]) / factor
            count.hits = count.rows if is_narrow and count.low < high else 0  # above the range, it may count time


def _predictors(document: Document) -> list[str]:
    """Of a forecast, those of which every future row needs a value."""
    if document.forecast_origin:
        return [name for name, lag in document.known_in_advance().items() if not lag]
    return [name for name in document.kinds if name != document.job.response and _is_used(document, name)]


def _is_used(document: Document, name: str) -> bool:
    """A row without its group is one of a new group, and time always moves on."""
    return name not in (document.reading.time, document.reading.group) or name in document.profiles


def _new_labels(values: pd.Series, known: list[str]) -> int:
    counts = values.value_counts()
    counts = counts[counts > 0]
    return int(counts[~pd.Index(matched(counts.index, known)).isin(known)].sum())


def _is_continuous(profile: Profile) -> bool:
    """Flags, months and scores on a short scale are not: their quantiles are values that many rows share."""
    ties = np.array(profile.counts[1::2])
    return profile.labels is None and (ties <= max(1, _MOST_TIED * sum(profile.counts))).sum() >= _FEWEST_UNTIED_EDGES


def _tolerated(hits: int, rows: int) -> float:
    """The share in training, at the upper end of what its rows allow, and a rise above that."""
    share = float(scipy.special.betaincinv(hits + 1, rows - hits, 0.99)) if hits < rows else 1.0
    return share + min(_RISE, (1 - share) / 2)


def _chance(counts: list[_Count]) -> float:
    """Of so many hits. With unequal shares, the binomial at their mean has the heavier tail (Hoeffding, 1956)."""
    hits, rows = sum(count.hits for count in counts), sum(count.rows for count in counts)
    expected = sum(count.tolerated * count.rows for count in counts)
    return float(scipy.special.bdtrc(hits - 1, rows, min(expected / rows, 1))) if hits > expected else 1.0
