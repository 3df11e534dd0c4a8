"""The check of a whole distribution's shape, by its quantile residuals."""

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.fitted import Examination
from prefect_parsimony.engines.zero_mass.fitting import MixtureFit
from prefect_parsimony.evaluation.diagnostics import residuals

_MOST_ROWS = 20_000


def with_shape(examined: Examination, fit: MixtureFit, sample: Sample, seed: int) -> Examination:
    some = sample.take(slice(None, None, -(-len(sample) // _MOST_ROWS)))
    normal = fit.distribution(some).quantile_residuals(some.y, seed)
    plots = examined.model.diagnostics.model_copy(update={"quantiles": residuals.quantile_pairs(normal)})
    return Examination(
        examined.model.model_copy(update={"diagnostics": plots}),
        [*examined.findings, *residuals.shape(normal)],
        examined.checked | {"residual-shape"},
    )
