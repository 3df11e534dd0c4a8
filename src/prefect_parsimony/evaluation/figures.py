"""A measure's value with each row's influence on it, and the confidence interval that follows."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats, Ints, ranks_of
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.schema.record.trust import LEVEL

FEWEST_CLUSTERS = 5
_TIME_BLOCKS = 8
_JACKKNIFE_BLOCKS = 20

Scale = Literal["identity", "log", "logit"]


class Figure(NamedTuple):
    value: float
    influence: Floats | None = None
    """Per row, its part in the value's error, to first order. Without it, the interval comes from a jackknife."""
    scale: Scale = "identity"
    """On which the interval is symmetric: `log` for a positive value, and `logit` for a share."""
    then: Callable[[float], float] = float
    """A monotone function that gives the measure from the value, as the root does from a mean square."""
    suits_constant: bool = True
    """Whether it means something for a constant prediction."""

    @property
    def estimate(self) -> float:
        return self.then(self.value)


def ratio(above: Floats, below: Floats, scale: Scale = "identity") -> Figure:
    """Of two totals over the rows. A weighted mean is one."""
    total = below.sum()
    value = above.sum() / total
    return Figure(float(value), (above - value * below) / total, scale)


def time_blocks(sample: Sample) -> Ints:
    times = ranks_of(sample.time)
    return ranks_of(times * _TIME_BLOCKS // (times.max() + 1))


def clusterings(sample: Sample, unit: str) -> Iterator[Ints]:
    """The ways in which the rows may depend on each other. `unit` is what the folds keep together.

    There is none if the measures are to hold for new groups, and these rows have too few to tell.
    """
    groups = None if sample.group is None else ranks_of(sample.group)
    if groups is not None and groups.max() + 1 >= FEWEST_CLUSTERS:
        yield groups
    elif groups is not None and unit == "groups":
        return
    else:
        yield np.arange(len(sample)) if sample.original is None else ranks_of(sample.original)
    if unit == "time" and sample.time is not None and (blocks := time_blocks(sample)).max() + 1 >= FEWEST_CLUSTERS:
        yield blocks


def cluster_influences(influence: Floats, clusters: Ints, weights: Floats) -> Floats:
    """How far the value moves without each cluster. For a weighted mean this is exact."""
    shares = np.bincount(clusters, weights) / weights.sum()
    return np.asarray(np.bincount(clusters, influence) / (1 - shares))


def jackknife_blocks(clusters: Ints) -> Ints:
    """Whole clusters, dealt at random into so few blocks that a measure can be found again without each."""
    return np.asarray(np.random.default_rng(0).permutation(clusters.max() + 1)[clusters] % _JACKKNIFE_BLOCKS)


def margin(moves: Floats) -> float:
    """Half the width of the jackknife's interval, from how far the value moves without each cluster.

    The degrees of freedom are Satterthwaite's, so they are few where a few clusters make most of the variance.
    """
    count, moves = len(moves), moves - moves.mean()
    if not (size := np.abs(moves).max()) > 0:
        return np.nan
    squares = (moves / size) ** 2
    unevenness = (squares**2).sum() / squares.sum() ** 2 - 1 / count
    freedom = min(count - 1, 2 / max(unevenness, 1 / count))
    return float(special.stdtrit(freedom, (1 + LEVEL) / 2) * size * np.sqrt(squares.sum() * (count - 1) / count))


def interval(figure: Figure, reach: float) -> tuple[float, float] | None:
    """`reach` is the margin of the value itself, which the delta method takes to the figure's scale."""
    value, signs = np.float64(figure.value), np.array([-1.0, 1.0])
    if figure.scale == "log":
        ends = value * np.exp(signs * reach / value)
    elif figure.scale == "logit":
        ends = special.expit(special.logit(value) + signs * reach / (value * (1 - value)))
    else:
        ends = value + signs * reach
    if not (np.isfinite(ends).all() and reach > 1e-12 * abs(value)):
        return None
    low, high = sorted(map(figure.then, ends))
    return low, high
