"""The path of an entry without `lambda`: from no term at all to where a smaller penalty changes nothing of use."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Event
from prefect_parsimony.engines.glm.judgement import perfect_below
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.penalised.descent import Descent
from prefect_parsimony.engines.penalised.fitting import PenalisedRegression
from prefect_parsimony.engines.penalised.model import Shrunk, strength_of, unpenalised_terms
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.search import CandidateSearch, PoolEvaluator
from prefect_parsimony.schema.failure import Failure

PATH_TOLERANCE = 1e-5
"""For Newton's method along a path, where every step starts near its minimum."""

_MOST_STEPS = 40
_STEPS_GUESSED = 20
_LEAST_SIZE = 0.25  # the degrees of freedom, at most, from which a ridge path starts
_SATURATED = 0.95  # degrees of freedom per row
_OVERFITTED = 1.25  # times the path's lowest generalised cross-validation score
_SEPARATED = 0.01  # of a constant's deviance, and of that of an event at even odds
_NEGLIGIBLE = 0.02  # dispersions per degree of freedom; fitting noise alone gains one
_SPARE_ROWS = 20  # to estimate the dispersion from
_SPARE_SIZE, _LEAST_PRICE = 5, 1.7  # margins for where cross-validation is more generous than Cp
_EVEN_ODDS = 2 * math.log(2)  # the most deviance that an event has on average, although its dispersion is one


@dataclass(frozen=True, eq=False)
class Path(CandidateSearch):
    model: Model

    @property
    def whole(self) -> Model:
        return self.model

    def explore(self, evaluator: PoolEvaluator) -> Pool:
        sample = evaluator.sample
        try:
            return self._pool(list(self._steps(sample)))
        except Failure as failure:
            return self._pool([Shrunk.failed(self.model, failure, sample.stamp())])

    def guess(self) -> Pool:
        return self._pool([self.model] * _STEPS_GUESSED)

    def offer(self, model: Model) -> Pool | None:
        """At any lambda, since those of a path move with the rows."""
        step = self._step(strength_of(model)) if model.engine == self.model.engine else None
        return self._pool([step]) if step and step.identity == model.identity else None

    def _pool(self, steps: list[Model]) -> Pool:
        members = np.array([[bool(step.blocks)] * len(self.model.blocks) for step in steps], dtype=bool)
        return Pool(self.model, members, tuple(steps), "path")

    def _step(self, strength: float) -> Model:
        model = self.model
        if math.isinf(strength) and unpenalised_terms(model):
            return replace(model, name=f"{model.name}, kept terms only")
        if math.isinf(strength):
            return replace(model, name=f"{model.name}, no terms", blocks=())
        return replace(model, name=f"{model.name}, lambda {strength:.3g}", params=model.params | {"lambda": strength})

    def _steps(self, sample: Sample) -> Iterator[Model]:
        regression = PenalisedRegression(self.model, sample, PATH_TOLERANCE)
        end = _End(regression)
        yield regression.shrink(self._step(math.inf))
        for strength in strengths_below(regression.descent, int(regression.stack.columns[0].any(axis=1).sum())):
            # Rounded, so that the last bits of the arithmetic do not enter the model's identity.
            step = self._step(float(f"{strength:.8g}"))
            try:
                shrunk = regression.shrink(step)
            except Failure as failure:  # the steps before it still compete
                yield Shrunk.failed(step, failure, regression.stamp)
                return
            yield shrunk
            if end.is_reached(shrunk.k - regression.family.extra_parameters):
                return


class _End:
    """Where going on is useless. A flat stretch is no sign of that, since collinear columns have long ones."""

    def __init__(self, regression: PenalisedRegression) -> None:
        sample, self._regression, self._largest = regression.sample, regression, math.inf
        self._perfect = perfect_below(regression.family, sample)
        self._separated, self._least_gcv = 0.0, math.inf
        if regression.family.discrete:  # large counts can have a tiny share of a constant's deviance and still be noisy
            total = len(sample) if sample.weights is None else sample.weights.sum()
            self._separated = _SEPARATED * min(regression.deviance(), _EVEN_ODDS * total)

    def is_reached(self, size: float) -> bool:
        """At the regression's present lambda. Raises `Failure` if the columns give the response exactly."""
        regression, sample = self._regression, self._regression.sample
        deviance, rows, width = regression.deviance(), len(sample), regression.stack.columns.shape[1]
        if size >= min(_SATURATED * rows, self._largest) or deviance < self._separated:
            return True
        if regression.family.least_squares and deviance <= self._perfect:
            raise Failure("perfect-fit")
        gcv = deviance / (1 - size / rows) ** 2
        self._least_gcv = min(self._least_gcv, gcv)
        if regression.family.least_squares and size > rows / 2 and gcv > _OVERFITTED * self._least_gcv:
            return True
        to_gain = regression.descent.deviance_to_gain()[0] * sample.prior_weights.sum()
        if rows > 2 * width + _SPARE_ROWS and deviance > to_gain:
            dispersion = (
                (deviance - to_gain) / (rows - width - 1) / (_EVEN_ODDS if isinstance(sample.target, Event) else 1)
            )
            # By Mallows's Cp, a step must gain two dispersions for each degree of freedom that it adds to this one.
            self._largest = min(self._largest, size + _SPARE_SIZE + to_gain / dispersion / _LEAST_PRICE)
        return bool(to_gain < _NEGLIGIBLE * size * deviance / (rows - size))


def strengths_below(descent: Descent, columns: int) -> Floats:
    """Down from the lambda that leaves no term, in steps that widen: over 8 decades for a lasso, and 12 for a ridge."""
    alpha, steepest = descent.alpha, float(np.abs(descent.gradient()).max(initial=0))
    if not steepest:
        return np.zeros(0)
    trace = descent.diagonal[0] * columns
    lasso = steepest / alpha if alpha else math.inf
    ridge = descent.scale[0] * trace / _LEAST_SIZE / (1 - alpha) if alpha < 1 else math.inf
    steps = np.arange(1, _MOST_STEPS + 1)
    return np.asarray(min(lasso, ridge) * 10 ** -((1.5 - alpha / 2) * (steps / 10 + steps**2 / 400)))
