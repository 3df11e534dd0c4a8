"""How much data stands behind each level of a model's factors, for its table of ratios."""

import numpy as np

from prefect_parsimony.data.formulas import levels
from prefect_parsimony.data.formulas.design import Design, label_factors
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.production.models.document import LevelTotal
from prefect_parsimony.schema.formula.expressions import key_of


def level_totals(design: Design, sample: Sample) -> dict[str, dict[str, LevelTotal]]:
    """By the key under which the design has a factor's levels."""
    found, sizes = {}, sample.prior_weights * (1.0 if sample.exposure is None else sample.exposure)
    is_sized = any(each is not None for each in (sample.exposure, sample.trials, sample.weights))
    for expression, labels in label_factors(design.blocks, sample.columns, design.learned).items():
        names = design.levels.get(key_of(expression), [])
        places = levels.positions(labels, names, design.strays(expression)) + 1
        rows, exposures = (np.bincount(places, each, len(names) + 1)[1:] for each in (None, sizes))
        found[key_of(expression)] = {
            name: LevelTotal(rows=count, exposure=exposure if is_sized else None)
            for name, count, exposure in zip(names, rows, exposures, strict=True)
        }
    return found
