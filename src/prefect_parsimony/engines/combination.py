"""A candidate that is built from the picks of other entries, and so waits for their scores."""

from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.search import CandidateSearch, PoolEvaluator


@dataclass(frozen=True, eq=False)
class Combination(CandidateSearch):
    model: Model
    """Without its parts."""
    names: tuple[str, ...]
    """Of the entries that give them."""
    is_stacked: bool = False
    """Whether their shares are learned."""

    @property
    def whole(self) -> Model:
        return self.model

    def explore(self, evaluator: PoolEvaluator) -> Pool:
        return self.guess().part(slice(0))

    def guess(self) -> Pool:
        return self.of(())

    def of(self, parts: tuple[Model, ...], shares: tuple[float, ...] = ()) -> Pool:
        blocks = tuple({block.term.key: block for part in parts for block in part.blocks}.values())
        others = tuple(dict.fromkeys(block for part in parts for block in part.other_blocks))
        model = replace(self.model, blocks=blocks, other_blocks=others, parts=parts, shares=shares)
        return Pool(model, np.ones((1, len(blocks)), dtype=bool), (model,))

    def offer(self, model: Model) -> Pool | None:
        """The caller sees to it that the parts are offered too."""
        return self.of(model.parts, model.shares) if replace(model, other_blocks=()).kind == self.model.kind else None
