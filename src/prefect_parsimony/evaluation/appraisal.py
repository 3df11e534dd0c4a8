"""The full measures of predictions for unseen rows: with intervals, and beside the benchmarks on the same rows."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.evaluation import figures
from prefect_parsimony.evaluation.figures import Figure
from prefect_parsimony.evaluation.measures import figures_of
from prefect_parsimony.evaluation.tested import Judged
from prefect_parsimony.schema.record.measured import Measured


@np.errstate(all="ignore")
def appraise(judged: Judged, unit: str, benchmarks: Mapping[str, Floats]) -> list[Measured]:
    """`unit` is what the folds keep together. A measure that these rows leave undefined is left out.

    Where the rows may depend on each other in several ways, the widest interval stands.
    """
    own = _finite(judged)
    constant = _finite(replace(judged, predicted=judged.constant))
    others = {name: _finite(replace(judged, predicted=predicted)) for name, predicted in benchmarks.items()}
    margins = [_margins(judged, own, clusters) for clusters in figures.clusterings(judged.rows, unit)]
    found = []
    for name, figure in own.items():
        reach = max((each[name] for each in margins if np.isfinite(each[name])), default=np.nan)
        low, high = figures.interval(figure, reach) or (None, None)
        found.append(
            Measured(
                name=name,
                estimate=figure.estimate,
                low=low,
                high=high,
                constant=constant[name].estimate if figure.suits_constant and name in constant else None,
                benchmarks={other: theirs[name].estimate for other, theirs in others.items() if name in theirs},
            )
        )
    return found


def _finite(judged: Judged) -> dict[str, Figure]:
    return {name: figure for name, figure in figures_of(judged).items() if np.isfinite(figure.estimate)}


def _margins(judged: Judged, own: Mapping[str, Figure], clusters: Ints) -> dict[str, float]:
    if not clusters.max():
        return dict.fromkeys(own, np.nan)
    weights, without = judged.rows.prior_weights, []
    if any(figure.influence is None for figure in own.values()):
        blocks = figures.jackknife_blocks(clusters)
        without = [figures_of(judged.take(blocks != block)) for block in range(blocks.max() + 1)]
    return {
        name: figures.margin(
            np.array([each[name].value if name in each else np.nan for each in without])
            if figure.influence is None
            else figures.cluster_influences(figure.influence, clusters, weights)
        )
        for name, figure in own.items()
    }
