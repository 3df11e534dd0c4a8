"""A forecast in which one candidate alone may be chosen, so that no rows could have led to another choice."""

from prefect_parsimony.engines.combination import Combination
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.selection.study import Study


def is_foregone(study: Study) -> bool:
    """Then the nested estimate is the candidate's own CV loss, and half-samples would tell nothing."""
    if study.folds.origins is None or before_format(3):
        return False
    if not all(search.is_fixed or isinstance(search, Combination) for search in study.searches):
        return False
    pools = [search.guess() for search in study.searches]
    if not all(pool.listed for pool in pools):
        return False
    models = [model for pool in pools for model in pool.listed]
    has_grids = len({model.entry for model in models}) < len(models)  # an average takes the best of a grid
    return not has_grids and sum(not model.is_benchmark for model in models) == 1
