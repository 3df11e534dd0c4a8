"""Which rows an automatic search sees when a model is tested at many origins.

The search is made once, at the first origin, and its result is carried through the later ones. It has then seen no
tested value, so the errors stay honest. The fit to all rows searches afresh.
"""

import numpy as np

from prefect_parsimony.data.sample import Sample

_FEWEST_ROWS = 8


def searched_rows(sample: Sample) -> Sample | None:
    """The first rows, whose search a fit to all of these takes over. None if it must make its own.

    The origins of a nested estimate reach further back than the first one, and share searches on halves of its span.
    """
    assert sample.step is not None and sample.context
    tested, first, last = sample.context.tested, int(sample.step[0]), int(sample.step[-1])
    if tested is None or last >= tested.last:
        return None
    span, whole = tested.first_origin - tested.first + 1, last - first + 1
    while span > whole:
        span //= 2
    rows, season = int(np.searchsorted(sample.step, first + span)), sample.context.season
    misses_the_season = rows <= 2 * season < len(sample)
    return None if misses_the_season or not _FEWEST_ROWS <= rows < len(sample) else sample.take(slice(rows))
