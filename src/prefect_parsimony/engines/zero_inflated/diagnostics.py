"""The chosen zero-inflated model: the coefficients of both parts, and how well it meets its own assumptions."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from prefect_parsimony.engines.examination import Examination
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.zero_inflated.likelihood import CERTAIN
from prefect_parsimony.engines.zero_mass.diagnostics import checklist, coefficients
from prefect_parsimony.engines.zero_mass.fitting import Maximum, MixtureFit
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record.basics import Finding


def examine(fit: MixtureFit, model: Model, folds: Folds, seed: int) -> Examination:
    maximum, checks = fit.maximum, checklist(fit, model, folds, seed)
    assert maximum
    sample = maximum.sample
    checks.note("singular-fit", boundaries(model.name, maximum))
    checks.events(float(sample.y.sum()), maximum.bases[0].rank - model.intercept)
    extra = float(np.average(special.expit(maximum.predictors[1]), weights=sample.prior_weights))
    return checks.examination(
        coefficients=list(coefficients(fit, sample)),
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
