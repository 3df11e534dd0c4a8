"""Holding a model to the spec's `monotone`. An engine fits under the directions, or its fits are checked."""

from collections.abc import Iterator

import numpy as np

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.cone import Cone
from prefect_parsimony.engines.linear_terms import HasLinearTerms, LinearTerms
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.sweeps import Sweep
from prefect_parsimony.evaluation.scores import Fits
from prefect_parsimony.schema.failure import Failure

_FLAT = 1e-4  # of the range of the term that moves most


class HoldsDirections:
    """For an engine that fits a model under its `directions`."""

    def directed(self, model: Model) -> Model:
        """The model, which has directions, as it is fitted under them."""
        return model

    def holds(self, model: Model, sample: Sample) -> bool:
        """Whether every fit of the model keeps them, and so needs no check. Raises `Failure` if none can."""
        return True


def require_directions(model: Model, sample: Sample) -> None:
    """Raises `Failure` unless the model's fit to these rows is known to keep its directions."""
    for part in model.parts:
        require_directions(part, sample)
    if model.parts or not (names := dict(model.directions_in_use)) or _holds(model, sample):
        return
    fitted = model.engine.final_fit(model, sample.only(model.columns))
    terms = fitted.linear_terms() if isinstance(fitted, HasLinearTerms) else None
    for block in model.other_blocks if terms else model.all_blocks:
        for column in block.term.columns:
            if column.name in names:
                raise Failure("not-monotone.unknown", {"column": column.name})
    if terms:
        for sweep in _broken(terms, model, sample):
            raise Failure("not-monotone", {"column": sweep.column.name})


def checked(fits: Fits, pool: Pool, sample: Sample) -> Fits:
    """The scores, with a failure for each candidate that may go against a direction."""
    for member in _unconstrained(pool, fits):
        try:
            require_directions(pool.model(member), sample)
        except Failure as failure:
            fits.failures.mark(member, failure)
    return fits


def _unconstrained(pool: Pool, fits: Fits) -> Iterator[int]:
    if any(model.directions for model in pool.listed or [pool.whole]):
        yield from np.flatnonzero(~fits.failures.any).tolist()


def terms_to_drop(model: Model, sample: Sample) -> list[int]:
    """The places of the terms that the directions hold flat, or that go against one. Raises `Failure`."""
    if not (names := dict(model.directions_in_use)):
        return []
    fitted = model.fit(sample := sample.only(model.columns))
    if not (terms := fitted.linear_terms() if isinstance(fitted, HasLinearTerms) else None):
        return []
    columns = [{column.name for column in block.term.columns} for block in model.blocks]
    if not _holds(model, sample):  # the last term of each column goes first, since interactions come last
        opposed = {sweep.column.name for sweep in _broken(terms, model, sample)}
        return sorted({max(place for place, own in enumerate(columns) if name in own) for name in opposed})
    design, matrix = terms.design, terms.design.matrix(sample)
    sizes = np.array([np.ptp(matrix[:, span] @ terms.slopes[span]) for span in design.spans()])
    return [place for place, own in enumerate(columns) if own & names.keys() and sizes[place] <= _FLAT * sizes.max()]


def _holds(model: Model, sample: Sample) -> bool:
    return isinstance(model.engine, HoldsDirections) and model.engine.holds(model, sample)


def _broken(terms: LinearTerms, model: Model, sample: Sample) -> Iterator[Sweep]:
    return Cone(Sweep.each(terms.design, sample, model.directions), sample, terms.design).broken(terms.slopes)
