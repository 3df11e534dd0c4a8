"""The checks and the coefficients that any maximum of a likelihood in several parts gives."""

from collections.abc import Iterator

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.examination import Checklist, calibration_curve
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.zero_mass.fitting import MixtureFit
from prefect_parsimony.engines.zero_mass.influence import influence_on
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.record.trust import Coefficient


def checklist(fit: MixtureFit, model: Model, folds: Folds, seed: int) -> Checklist:
    maximum, checks = fit.maximum, Checklist()
    assert maximum
    sample, influence = maximum.sample, influence_on(maximum)
    checks.calibration(fit.predict(sample).mean, fit.pearson_residuals(sample), calibration_curve(model, sample, folds))
    checks.collinearity(fit.design, maximum.bases[0])
    distances = (influence.scores * influence.moves).sum(axis=1)
    checks.influence(sample, distances / (1 - influence.leverage) ** 2 / maximum.k)
    checks.shape(fit.quantile_residuals(sample, seed))
    return checks


def coefficients(fit: MixtureFit, sample: Sample) -> Iterator[Coefficient]:
    estimates = iter(fit.estimates())
    for part in fit.parts:
        for place, size in enumerate(part.coefficients * part.columns(sample).std(axis=0)):
            _, term, estimate = next(estimates)
            is_intercept = part.design.intercept and not place
            yield Coefficient(term=term, estimate=estimate, standardised=None if is_intercept else size)
