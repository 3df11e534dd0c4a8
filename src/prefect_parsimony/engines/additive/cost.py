"""What a fit with smooths costs, in fits of a plain logistic model to 2,000 rows and 20 terms.

The constants were fitted to timings of 1 to 15 smooths on 200 to 20,000 rows, whose ratios they match within a factor
of two. A smooth's folds are fitted singly, and so cost four times what those of a plain model cost together.
"""

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.formulas import smooths
from prefect_parsimony.engines.glm.families import family_of
from prefect_parsimony.engines.model import Model

_ROWS = 2_000


def fit_costs(whole: Model, members: Flags, rows: int) -> Floats:
    """Of each subset of the model's terms: a part for each smooth, and a part for each pass over the rows."""
    family = family_of(whole)
    is_smooth = np.array([block.term.smoothed is not None for block in whole.blocks])
    widths = [smooths.width(block.term.factors[0].expression) if block.term.smoothed else 1 for block in whole.blocks]
    count, columns = members[:, is_smooth].sum(axis=1), members @ np.array(widths)
    one_pass = rows / _ROWS * (0.5 + columns / 27 + columns**2 / 2_700)
    passes = 1 if family.least_squares else 2 if family.canonical else 2.5
    return np.asarray(4 * (0.5 * (1 + count) + passes * one_pass) * (2.2 if family.has_alpha else 1))
