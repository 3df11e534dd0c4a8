"""The candidates of a study, once its stepwise searches have run."""

import numpy as np

from prefect_parsimony.search.pool import Lineup, Pool
from prefect_parsimony.study import Study


def line_up(study: Study) -> Lineup:
    pools: list[Pool] = []
    on_a_path: set[tuple[str, str]] = set()
    for entry in study.entries:
        if isinstance(entry, Pool):
            pools.append(entry)
            continue
        # A model that two searches of one name both reach competes once.
        path = entry.walk(study.sample)
        keys = [(model.name, model.identity) for model in map(path.model, range(len(path)))]
        if len(new := np.flatnonzero([key not in on_a_path for key in keys])):
            pools.append(path.part(new))
        on_a_path.update(keys)
    return Lineup(tuple(pools))
