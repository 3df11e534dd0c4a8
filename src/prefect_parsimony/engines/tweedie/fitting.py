"""A fitted Tweedie model. Its power is orthogonal to its coefficients, so a GLM at that power gives their checks."""

from collections.abc import Iterator

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.examination import Checklist, Examination
from prefect_parsimony.engines.glm.fitting import GlmFit, Prepared, solve
from prefect_parsimony.engines.intervals import Intervals
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.quasi.diagnostics import examine, over_dispersion
from prefect_parsimony.engines.tweedie.likelihood import NEAR_ONE, NEAR_TWO, KnownPower, TweedieLikelihood
from prefect_parsimony.engines.zero_mass.fitting import MixtureFit
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record.basics import Finding


class TweedieFit(MixtureFit):
    law = TweedieLikelihood

    def _as_glm(self) -> GlmFit:
        assert self.maximum
        sample = over_dispersion(self.maximum.sample, self.parameters["dispersion"])
        prepared = Prepared.of(self.design, self.design.matrix(sample))
        return solve(KnownPower("log", self.parameters["power"]), prepared, sample)

    def examine(self, model: Model, sample: Sample, folds: Folds, seed: int) -> Examination:
        checks, power = Checklist(examine(self._as_glm(), model, folds, seed)), self.parameters["power"]
        checks.note("singular-fit", boundaries(model.name, power))
        checks.shape(self.quantile_residuals(sample, seed))
        return checks.examination(dispersion=self.parameters["dispersion"], parameters={"power": power})

    def intervals(self, held: Sample, unit: str) -> Intervals:
        return self._as_glm().intervals(held, unit)


def boundaries(name: str, power: float) -> Iterator[Finding]:
    if power < NEAR_ONE:
        yield finding("note", "singular-fit.power-low", name=name, power=power)
    if power > NEAR_TWO:
        yield finding("note", "singular-fit.power-high", name=name, power=power)
