"""Units that recur, such as customers: small sets of rows that share more of the response than the columns explain."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Floats, Ints, ranks_of
from prefect_parsimony.data.detectors.copies import first_equal, recur_beyond_chance
from prefect_parsimony.data.detectors.evidence import Evidence, Variable

_FEWEST_UNITS = 15
_FEWEST_BY_ONE_AMOUNT = 40
_COUNTED_UNITS = 120  # more than there are ages or scores out of a hundred
_MOST_ROWS_WITHOUT_TRAITS = 20
_LEAST_CORRELATION = 0.1
_CLEAR, _LIKELY = 5.0, 2.5  # in standard errors
_SEEDS, _MOST_TRAITS, _MOST_CANDIDATES = 3, 12, 12


@dataclass(frozen=True)
class Units:
    key: str | None
    """The column that names them, and says nothing else about the response."""
    columns: tuple[str, ...]
    """The key, or columns that are constant within a unit and together tell the units apart."""
    count: int
    """Among the rows that were examined."""


class _Likeness(NamedTuple):
    """The correlation between two rows of one unit, and that over its standard error if there were none."""

    correlation: float
    z: float


@dataclass(frozen=True, eq=False)
class _Partition:
    evidence: Evidence
    variables: tuple[Variable, ...]
    codes: Ints

    @classmethod
    def by(cls, evidence: Evidence, variable: Variable) -> "_Partition":
        """A row that lacks the value stands alone."""
        return cls(evidence, (variable,), variable.codes + np.where(variable.known, 0, np.cumsum(~variable.known) - 1))

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.codes)

    @cached_property
    def count(self) -> int:
        return len(self.sizes) - int((~self.variables[0].known).sum())

    @cached_property
    def typical_size(self) -> float:
        """Of the unit of a random row, in the whole table."""
        return float(1 + (self.sizes[self.codes[self.variables[0].known]].mean() - 1) / self.evidence.share)

    @cached_property
    def likeness(self) -> _Likeness:
        return _likeness(self.codes, self.evidence.winsorised)

    def means(self, values: Floats) -> Floats:
        return np.column_stack([np.bincount(self.codes, each) / self.sizes for each in values.T])

    def of_units(self, codes: Ints) -> Ints:
        """For each unit, the code of one of its rows."""
        own = np.empty(len(self.sizes), dtype=int)
        own[self.codes] = codes
        return own

    def settles(self, codes: Ints) -> bool:
        """Whether the rows of a unit nearly always have one of these codes."""
        return bool((self.of_units(codes)[self.codes] != codes).sum() <= 0.02 * (len(codes) - len(self.sizes)))

    @cached_property
    def is_key(self) -> bool:
        """Labels, a long count from one unit to the next, or whole numbers whose size says nothing of the response."""
        first, *rest = self.variables
        if rest or not (first.kind == "label" or (first.is_whole and not first.is_time)):
            return False
        count = len(first.distinct)
        if first.kind == "label" or count > max(_COUNTED_UNITS, 0.9 * float(np.ptp(first.distinct))):
            return True
        ranks = pd.DataFrame(self.means(self.evidence.outcomes)[:count]).rank().to_numpy() - (count + 1) / 2
        places = np.arange(count) - (count - 1) / 2
        return bool(np.abs(places @ ranks).max() / (places @ places) < max(3 / np.sqrt(count), 0.15))


def find_units(evidence: Evidence) -> tuple[Units, ...]:
    singles = [_Partition.by(evidence, each) for each in evidence.variables if len(each.distinct) >= _FEWEST_UNITS]
    singles = [each for each in singles if (each.sizes > 1).sum() >= _FEWEST_UNITS and each.typical_size >= 1.25]
    if not singles:
        return ()
    singles.sort(key=lambda each: -each.likeness.z)
    seeds = dict.fromkeys([*singles[:_SEEDS], *sorted(singles, key=lambda each: each.typical_size)[:_SEEDS]])
    passing = [each for each in (*singles, *_with_traits(evidence, list(seeds))) if _holds_units(each)]
    found = sorted(passing, key=lambda each: -each.likeness.z)[:_MOST_CANDIDATES]
    return tuple(
        Units(
            each.variables[0].name if each.is_key else None,
            tuple(variable.name for variable in each.variables),
            each.count,
        )
        for each in _distinct(found)
    )


def _likeness(codes: Ints, residuals: Floats) -> _Likeness:
    """The standard error is that under random signs, so a spread that differs between units does not count."""
    sizes, products, scale, variance = np.bincount(codes), 0.0, 0.0, 0.0
    for each in residuals.T:
        squares = np.bincount(codes, each**2)
        products += np.square(np.bincount(codes, each)).sum() - squares.sum()
        scale += float((sizes - 1) @ squares)
        variance += np.sqrt(max(2 * (squares @ squares - np.sum(each**4)), 0))
    return _Likeness(products / scale, products / variance) if scale and variance else _Likeness(0.0, 0.0)


def _holds_units(partition: _Partition) -> bool:
    """Many small sets of rows that are alike, for another reason than that the response is a curve in some number."""
    count, size, (correlation, z) = partition.count, partition.typical_size, partition.likeness
    if z < _CLEAR or correlation < _LEAST_CORRELATION or size > max(2.5 * count, _MOST_ROWS_WITHOUT_TRAITS):
        return False
    first, *rest = partition.variables
    if rest:
        return True
    if first.kind != "label":
        residuals = partition.evidence.winsorised
        means = partition.means(residuals)[: len(first.distinct)]
        with_next = np.sum(means[1:] * means[:-1]) / (len(means) - 1) / residuals.var(axis=0).sum()
        if with_next > correlation / 2 or correlation - with_next < _LEAST_CORRELATION:
            return False
    if not partition.is_key and count < _FEWEST_BY_ONE_AMOUNT:
        return False
    # Large sets are a factor's levels, which new rows will have too, unless other columns describe them.
    others = (each for each in partition.evidence.variables if each is not first and len(each.sizes) > count / 10)
    return size <= _MOST_ROWS_WITHOUT_TRAITS or any(partition.settles(each.codes) for each in others)


def _with_traits(evidence: Evidence, seeds: list[_Partition]) -> Iterator[_Partition]:
    """Each seed, split again and again by the column in which its rows agree most beyond chance."""
    variables, rows = evidence.variables, len(evidence)
    table = np.array([each.codes for each in variables], dtype=np.int32).T.copy()
    chance = np.array([each.sizes @ (each.sizes - 1) / rows / (rows - 1) for each in variables])
    for seed in seeds:
        path = [seed]
        while len(taken := path[-1].variables) < _MOST_TRAITS:
            codes = path[-1].codes
            order = np.argsort(codes, kind="stable")
            pairs = np.flatnonzero(np.diff(codes[order]) == 0)
            agreeing = (table[order[pairs]] == table[order[pairs + 1]]).sum(axis=0)
            excess, most = agreeing - chance * len(pairs), (1 - chance) * len(pairs)
            is_trait = (excess > 4 * np.sqrt(chance * most + 1)) & (agreeing < len(pairs))
            kappas = np.where(is_trait, excess / np.maximum(most, 1), 0)
            # Once other columns are constant within the sets, these are units, and one that only tends to be is none.
            is_settled = ((agreeing == len(pairs)) & (most > _FEWEST_UNITS)).sum() > len(taken)
            if kappas.max() <= (0.5 if is_settled else 0):
                break
            trait = variables[int(kappas.argmax())]
            path.append(_Partition(evidence, (*taken, trait), ranks_of(codes * len(trait.sizes) + trait.codes)))
        # Parting strangers makes the likeness clearer, and parting the rows of one unit makes it less so.
        clearest = max(each.likeness.z for each in path)
        split = next((each for each in path if each.likeness.z >= 0.97 * clearest), seed)
        if split is not seed and split.typical_size >= 1.25 and not _adds_little(seed, split):
            traits = [pd.Series(each.codes) for each in variables if split.settles(each.codes)]
            if recur_beyond_chance(traits, first_equal([pd.Series(split.codes)], rows)):
                yield split


def _adds_little(seed: _Partition, split: _Partition) -> bool:
    return seed.is_key and split.count < 1.1 * seed.count


def _distinct(found: list[_Partition]) -> list[_Partition]:
    """A trait of the units is not another kind of unit. A key whose units hold smaller ones is, and comes first."""
    keys: list[_Partition] = []
    # Of equal partitions the plainest key stands: labels, or else the numbers that lie closest together.
    for each in sorted(found, key=lambda each: (-len(each.sizes), _span(each.variables[0]))):
        finer = (other for other in found if len(other.sizes) > len(each.sizes) and other.settles(each.codes))
        if each.is_key and not any(key.settles(each.codes) and each.settles(key.codes) for key in keys):
            keys += [each] if all(_joins(each, other) for other in finer) else []
    keys.sort(key=lambda each: (-sum(other.settles(each.codes) for other in keys), -each.likeness.z))
    keyless = next((each for each in found if not each.is_key), None)
    if keyless is None or any(keyless.settles(key.codes) or key.likeness.z > 0.9 * keyless.likeness.z for key in keys):
        return keys
    return [keyless, *keys]


def _span(variable: Variable) -> float:
    return 0.0 if variable.kind == "label" else float(np.ptp(variable.distinct))


def _joins(coarse: _Partition, fine: _Partition) -> bool:
    """Whether the small units within a large one are alike too."""
    correlation, z = _likeness(fine.of_units(coarse.codes), fine.means(fine.evidence.winsorised))
    return z >= _LIKELY and correlation >= _LEAST_CORRELATION
