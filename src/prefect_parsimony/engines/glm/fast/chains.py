"""Sums of squares of nested subsets, as on a stepwise path. With the columns in order of entry, one QR serves all."""

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.conditioning import MARGIN
from prefect_parsimony.engines.glm.fast.decomposition import column_flags
from prefect_parsimony.engines.glm.fast.r_factors import RFactors


def of_a_chain(r_factors: RFactors, members: Flags) -> tuple[Ints, Floats] | None:
    """As `decompose` gives them. None unless each subset lies within the next larger, and no column may be aliased."""
    by_size = members[np.argsort(members.sum(axis=1))]
    if (by_size[:-1] > by_size[1:]).any():
        return None
    flags = column_flags(members, r_factors.widths, r_factors.intercept)
    ranks = flags.sum(axis=1)
    columns = np.argsort(-flags.sum(axis=0), kind="stable")[: ranks.max()]
    reduced = np.asarray(np.linalg.qr(r_factors.train[:, :, np.append(columns, -1)], mode="r"))
    if not (np.abs(reduced.diagonal(axis1=1, axis2=2)[:, :-1]) > MARGIN * r_factors.floors[:, columns]).all():
        return None
    effects = reduced[:, :, -1]
    if r_factors.test is None:
        squares = np.cumsum(effects[:, ::-1] ** 2, axis=1)[:, ::-1]
    else:
        parts = r_factors.test[:, :, columns] @ np.linalg.inv(reduced[:, :-1, :-1]) * -effects[:, None, :-1]
        squares = (np.concatenate([r_factors.test[:, :, -1:], parts], axis=2).cumsum(axis=2) ** 2).sum(axis=1)
    return ranks, squares.T[ranks] * r_factors.unit
