"""Bands for effect curves, from refits of the chosen model to parts of the rows (Shao and Wu's delete-d jackknife)."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Flags, Floats, ranks_of
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.contributions import linked
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.glm.links import LINKS
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.protocols import fit_cost
from prefect_parsimony.evaluation.resampling.splitting import unit_of
from prefect_parsimony.evaluation.resampling.subsampling import draw
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.record.explanation import Bands
from prefect_parsimony.selection.study import Study

_LEVEL = 0.95
_FEWEST_REFITS, _MOST_REFITS = 6, 24
_BUDGET = 600  # in the cost model's fits
_MOST_ROWS = 5_000
_STRETCHES = 12


@dataclass(frozen=True, eq=False)
class Refits:
    fits: list[Fitted]
    share: float
    """Of the rows, in each."""
    unit: str

    @classmethod
    def of(cls, study: Study, model: Model, generator: np.random.Generator) -> "Refits | None":
        """Only a model with a size varies as one over its rows, so any other needs halves, or goes without."""
        sample, unit = study.sample.only(model.columns), unit_of(study.folds, study.sample)
        share = min(_MOST_ROWS / len(sample), 0.5) if unit == "rows" and model.engine.has_size else 0.5
        rows = round(share * len(sample))
        if not study.spec.assess or (rows > _MOST_ROWS and not model.engine.has_size):
            return None
        cost = sum(fit_cost(part, rows) for part in model.parts or [model])
        fits = []
        for _ in range(count := int(np.clip(_BUDGET // cost, _FEWEST_REFITS, _MOST_REFITS))):
            with suppress(Failure):
                fits.append(model.fit(sample.take(_part(sample, unit, share, generator))))
        return cls(fits, share, unit) if len(fits) > 0.75 * count else None

    def described(self) -> Bands:
        return Bands(level=_LEVEL, refits=len(self.fits), unit=self.unit)

    def around(self, curve: Floats, others: Floats) -> tuple[Floats, Floats]:
        """From the refits' own curves. It is symmetric on a scale that keeps it inside the values that all took."""
        least, most = min(curve.min(), others.min()), max(curve.max(), others.max())
        link = "identity" if least <= 0 else "logit" if most < 1 else "log"
        spread = linked(link, others).std(axis=0, ddof=1) * np.sqrt(self.share / (1 - self.share))
        reach, middle = scipy.special.stdtrit(len(others) - 1, (1 + _LEVEL) / 2) * spread, linked(link, curve)
        return LINKS[link].mean(middle - reach), LINKS[link].mean(middle + reach)


def narrowed(ends: Floats, sign: int) -> list[Floats]:
    """A band's ends, if they are finite. Under a direction, what bounds one point bounds those before or after it."""
    if not np.isfinite(ends).all():
        return []
    if not (sign and len(ends)):
        return list(ends)
    low, high = ends[..., ::sign]
    low, high = np.maximum.accumulate(low, axis=-1), np.minimum.accumulate(high[..., ::-1], axis=-1)[..., ::-1]
    return [low[..., ::sign], high[..., ::sign]]


def _part(sample: Sample, unit: str, share: float, generator: np.random.Generator) -> Flags:
    if unit != "time":
        return draw(sample, unit, share, generator)
    times = ranks_of(sample.time)
    return np.asarray(generator.permutation(_STRETCHES)[times * _STRETCHES // (times.max() + 1)] < share * _STRETCHES)
