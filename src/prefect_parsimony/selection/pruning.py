"""A search may climb without the spec's directions, so the models that it lists lose the terms that those undo."""

from contextlib import suppress

import numpy as np

from prefect_parsimony.data.arrays import Flags
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.directions import terms_to_drop
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.selection.search.space import Space


def within_directions(space: Space, members: Flags, sample: Sample) -> Flags:
    """In their order, each once."""
    if not (space.whole.directions and len(members)):
        return members
    found = dict[bytes, Flags]()

    def pruned(member: Flags) -> Flags:
        if (key := member.tobytes()) not in found:
            smaller = member.copy()
            with suppress(Failure):
                places = terms_to_drop(Pool(space.whole, member[None]).model(0), sample)
                for term in np.flatnonzero(member)[places][::-1]:
                    smaller[term] = False
                    smaller[term] = not (space.allows(smaller) and space.exists(smaller))
            found[key] = member if (smaller == member).all() else pruned(smaller)
        return found[key]

    return np.array(list({member.tobytes(): member for member in map(pruned, members)}.values()))
