"""The chosen zero-inflated model: the coefficients of both parts, and how well it meets its own assumptions."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.examination import Checklist, Examination, calibration_curve
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.zero_inflated.influence import influence_on
from prefect_parsimony.engines.zero_inflated.likelihood import CERTAIN
from prefect_parsimony.engines.zero_mass.fitting import Maximum, MixtureFit
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.trust import Coefficient


def examine(fit: MixtureFit, model: Model, folds: Folds, seed: int) -> Examination:
    maximum, checks = fit.maximum, Checklist()
    assert maximum
    sample, basis, influence = maximum.sample, maximum.bases[0], influence_on(maximum)
    checks.calibration(fit.predict(sample).mean, fit.pearson_residuals(sample), calibration_curve(model, sample, folds))
    checks.note("singular-fit", boundaries(model.name, maximum))
    checks.collinearity(fit.design, basis)
    checks.events(float(sample.y.sum()), basis.rank - model.intercept)
    distances = (influence.scores * influence.moves).sum(axis=1)
    checks.influence(sample, distances / (1 - influence.leverage) ** 2 / maximum.k)
    checks.shape(fit.quantile_residuals(sample, seed))
    extra = float(np.average(special.expit(maximum.predictors[1]), weights=sample.prior_weights))
    return checks.examination(
        coefficients=list(_coefficients(fit, sample)),
        dispersion=fit.parameters["alpha"] if maximum.likelihood.scalars else None,
        parameters={"extra_zeros": extra},
    )


def boundaries(name: str, maximum: Maximum) -> Iterator[Finding]:
    """Estimates at the edge of their range. The likelihood is then a limit, which is ranked like any other."""
    if maximum.likelihood.scalars and not maximum.estimate.parameters["alpha"]:
        yield finding("note", "singular-fit.alpha", name=name)
    if maximum.optimum.interior[0]:
        return
    chance = special.expit(maximum.predictors[1])
    if certain := int((chance > 1 - CERTAIN).sum()):
        yield finding("warning", "singular-fit.zero-certain", name=name, count=certain)
    elif (chance < CERTAIN).all():
        yield finding("warning", "singular-fit.zero-vanishes", name=name)
    elif absent := int((chance < CERTAIN).sum()):
        yield finding("note", "singular-fit.zero-absent", name=name, count=absent)


def _coefficients(fit: MixtureFit, sample: Sample) -> Iterator[Coefficient]:
    estimates = iter(fit.estimates())
    for part in fit.parts:
        for place, size in enumerate(part.coefficients * part.columns(sample).std(axis=0)):
            _, term, estimate = next(estimates)
            is_intercept = part.design.intercept and not place
            yield Coefficient(term=term, estimate=estimate, standardised=None if is_intercept else size)
