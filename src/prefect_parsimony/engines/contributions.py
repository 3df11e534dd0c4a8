"""Why a row got its prediction: a baseline and a part for each column, which add up on a link's scale."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats, Labels
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.categorical.presence import Presence
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.glm.links import LINKS
from prefect_parsimony.schema.formula.expressions import Column

_EPSILON = float(np.finfo(float).eps)
_TINY = 1e-7  # a step this small, beside what it is added to, has a secant that is mostly rounding
_ORDERS = 16
_ROWS_AT_ONCE = 2**15


@dataclass(frozen=True, eq=False)
class Contributions:
    """Each array has a value for each row or, for classes, one for each row and class."""

    link: str
    """The baseline and the parts add up to this link of the prediction, for a unit of exposure."""
    baseline: Floats
    parts: Mapping[Column, Floats]

    @cached_property
    def total(self) -> Floats:
        return sum(self.parts.values(), self.baseline)

    def shifted(self, amount: Floats | float) -> "Contributions":
        return replace(self, baseline=self.baseline + amount)

    def plus(self, more: Mapping[Column, Floats]) -> "Contributions":
        sums = {column: self.parts.get(column, 0) + values for column, values in more.items()}
        return replace(self, parts={**self.parts, **sums})

    def times(self, factor: Floats | float) -> "Contributions":
        return self.rescaled(self.link, self.baseline * factor, factor)

    def rescaled(self, link: str, baseline: Floats, factor: Floats | float) -> "Contributions":
        return Contributions(link, baseline, {column: factor * values for column, values in self.parts.items()})

    def secant(self, start: Floats, end: Floats, tangent: Floats) -> Floats:
        """The slope of a function that is `start` at the baseline and `end` at the total."""
        step, size = self.total - self.baseline, sum(map(np.abs, self.parts.values()), np.abs(self.baseline))
        is_tiny = (np.abs(step) <= _TINY * size) | (np.abs(end - start) <= _TINY * np.abs(start))
        return np.where(is_tiny, tangent, (end - start) / np.where(is_tiny, 1, step))

    def on(self, link: str) -> "Contributions":
        """On another scale. A row's parts keep their proportions (Shrikumar, Greenside and Kundaje, 2017)."""
        if link == self.link:
            return self
        old, new = LINKS[self.link], LINKS[link]
        usual, own = old.mean(self.baseline), old.mean(self.total)
        start, end = linked(link, usual), linked(link, own)
        tangent = old.slope(self.baseline, usual) / new.slope(start, new.mean(start))
        return self.rescaled(link, start, self.secant(start, end, tangent))

    def held_to(self, prediction: Floats) -> "Contributions":
        """Where a cap or a floor stopped the prediction short, all of the row's parts shrink by one factor."""
        wanted, step = linked(self.link, prediction), self.total - self.baseline
        is_off = np.abs(wanted - self.total) > _TINY * np.abs(step)
        share = np.divide(wanted - self.baseline, step, out=np.ones_like(step), where=is_off & (step != 0)).clip(0, 1)
        return self.rescaled(self.link, np.where(is_off, wanted - share * step, self.baseline), share)

    def widened(self, presence: Presence) -> "Contributions":
        """From the classes that the training rows held to all of them."""
        if len(presence) == len(presence.labels):
            return self
        own, spread = self.on("identity"), np.eye(len(presence.labels))[presence.present]
        parts = {column: values @ spread for column, values in own.parts.items()}
        return Contributions("identity", presence.widened(own.baseline), parts).on("logit")


class Explains(ABC):
    """For a `Fitted` that can take its own predictions apart. Those of any other are sampled."""

    @abstractmethod
    def contributions(self, sample: Sample, background: Sample) -> Contributions:
        """For rows without an exposure. `background` has made-up rows, with the margins of the training columns."""


def contributions_of(fitted: Fitted, sample: Sample, background: Sample) -> Contributions:
    if isinstance(fitted, Explains):
        return fitted.contributions(sample, background)
    return sampled(fitted, sample, background)


def linked(link: str, mean: Floats) -> Floats:
    """Finite even where a model is certain."""
    if link in ("logit", "probit", "cloglog"):
        mean = np.clip(mean, _EPSILON, 1 - _EPSILON)
    return LINKS[link].of(np.maximum(mean, 1e-150) if link == "log" else mean)


def columns_behind(design: Design) -> list[tuple[Column, ...]]:
    """Per column of the design, the table's columns that it is made from."""
    found: list[tuple[Column, ...]] = [()] * design.intercept
    for block, span in zip(design.blocks, design.spans(), strict=True):
        flags = design.flags(block)
        found += [block.term.columns] * (len(span) - len(flags)) + [(column,) for column in flags]
    return found


def of_an_average(each: Sequence[Contributions], weights: Sequence[float] = ()) -> Contributions:
    """Of a weighted mean of predictions. They are averaged as the predictions are, and return to their common link."""
    shares = np.array(weights or [1.0] * len(each))
    whole = Contributions("identity", np.zeros_like(each[0].baseline), {})
    for own, share in zip(each, shares / shares.sum(), strict=True):
        own = own.on("identity").times(share)
        whole = whole.plus(own.parts).shifted(own.baseline)
    links = {own.link for own in each}
    return whole.on(links.pop() if len(links) == 1 else "logit" if "logit" in links else "identity")


def against_the_rest(scores: Sequence[Contributions]) -> Contributions:
    """From each class's score, whose softmax is the probabilities, to its log odds against all the other classes.

    Those are minus the logarithm of a sum of exponentials, and each of these functions is replaced by its secant.
    """
    columns = list(dict.fromkeys(column for own in scores for column in own.parts))
    start, end = (np.array([getattr(own, name) for own in scores]) for name in ("baseline", "total"))
    zero = np.zeros(start.shape[1])
    parts = np.array([[own.parts.get(column, zero) for column in columns] for own in scores])
    parts = parts.reshape(len(scores), len(columns), len(zero))
    baseline, found = np.empty(start.T.shape), np.empty((len(columns), *start.T.shape))
    for own in range(len(scores)):
        others = np.arange(len(scores)) != own
        before, after = start[others] - start[own], end[others] - end[own]
        sums = special.logsumexp(before, axis=0), special.logsumexp(after, axis=0)
        weights = np.exp(_log_secant(before, after) - _log_secant(*sums))
        baseline[:, own], found[:, :, own] = -sums[0], np.einsum("kr,kcr->cr", weights, parts[own] - parts[others])
    return Contributions("logit", baseline, dict(zip(columns, found, strict=True)))


def _log_secant(start: Floats, end: Floats) -> Floats:
    """Of the exponential."""
    return np.asarray(np.maximum(start, end) + np.log(special.exprel(-np.abs(end - start))))


def sampled(fitted: Fitted, sample: Sample, background: Sample) -> Contributions:
    """Shapley values from a fixed sample of orders, each also reversed (Mitchell, Cooper, Frank and Holmes, 2022).

    Along an order a background row becomes the row itself, a column at a time. They are exact without interactions.
    """
    columns, target, generator = list(sample.columns), sample.target, np.random.default_rng(0)
    link = "identity" if target.has_intervals else "logit"
    ranks = np.array([generator.permutation(len(columns)) for _ in range(_ORDERS)])
    ranks = np.concatenate([ranks, len(columns) - 1 - ranks])
    # The first rows of a background are spread evenly over each column's distribution.
    starts = np.tile(np.arange(_ORDERS) % len(background), 2)
    step = max(_ROWS_AT_ONCE // (len(ranks) * (len(columns) + 1)), 1)
    baselines, moves = [], []
    for first in range(0, len(sample), step):
        rows = sample.take(slice(first, first + step))
        order, stage, row = np.indices((len(ranks), len(columns) + 1, len(rows))).reshape(3, -1)
        mixed = rows.take(row)
        for place, column in enumerate(columns):
            is_own = ranks[order, place] < stage
            mixed.columns[column] = _either(is_own, mixed.columns[column], background.columns[column][starts[order]])
        mean = fitted.predict(mixed).mean
        if target.shape and not target.classes:
            mean = target.columns(mean)["prediction"].to_numpy()
        path = linked(link, mean).reshape(len(ranks), len(columns) + 1, len(rows), *mean.shape[1:])
        baselines.append(path[:, 0].mean(axis=0))
        moves.append(np.diff(path, axis=1)[np.arange(len(ranks))[:, None], ranks].mean(axis=0))
    parts = dict(zip(columns, np.concatenate(moves, axis=1), strict=True))
    return Contributions(link, np.concatenate(baselines), parts)


def _either(is_own: np.ndarray, own: Floats | Labels, other: Floats | Labels) -> Floats | Labels:
    if not (isinstance(own, Labels) and isinstance(other, Labels)):
        return np.where(is_own, own, other)  # type: ignore[arg-type]
    places = {name: place for place, name in enumerate(dict.fromkeys([*own.names, *other.names]))}
    others = np.array([*map(places.get, other.names), -1])[other.codes]
    return Labels(np.where(is_own, own.codes, others), tuple(places))
