"""The chosen zero-inflated model: the coefficients of both parts, and how well it meets its own assumptions."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import special

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.fitted import Examination, tested_once
from prefect_parsimony.engines.glm.engine import GlmEngine
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.zero_inflated.influence import influence_on
from prefect_parsimony.engines.zero_inflated.likelihood import CERTAIN
from prefect_parsimony.engines.zero_mass.diagnostics import with_shape
from prefect_parsimony.engines.zero_mass.fitting import Maximum, MixtureFit
from prefect_parsimony.evaluation.diagnostics import residuals
from prefect_parsimony.evaluation.diagnostics.bins import binned
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.trust import ChosenModel, Coefficient, Diagnostics, Influence

_COOK_LIMIT = 0.5
_OF_THE_DESIGN = {"collinearity", "few-events"}


def examine(fit: MixtureFit, model: Model, folds: Folds, seed: int) -> Examination:
    maximum = fit.maximum
    assert maximum
    sample = maximum.sample
    means, pearson = fit.predict(sample).mean, fit.pearson_residuals(sample)
    predicted, rows = tested_once(model, sample, folds)
    influence = influence_on(maximum)
    distances = (influence.scores * influence.moves).sum(axis=1)
    cook = distances / (1 - influence.leverage) ** 2 / maximum.k
    worst = np.argsort(-cook, kind="stable")[:5]
    plain = _of_the_design(model, sample, folds, seed)
    found = [*residuals.calibration(means, pearson), *boundaries(model.name, maximum), *plain.findings]
    if (count := int((cook > _COOK_LIMIT).sum())) > 0:
        found.append(finding("warning", "influential-rows", count=count, rows=listing(sample.rows[worst[:count]] + 1)))
    diagnostics = Diagnostics(
        residuals=binned(means, pearson),
        calibration=binned(predicted, rows.observed, rows.prior_weights, 10),
        influence=[Influence(row=sample.rows[row] + 1, cook=cook[row]) for row in worst],
        influence_limit=_COOK_LIMIT,
        inflation=plain.model.diagnostics.inflation,
        events_per_parameter=plain.model.diagnostics.events_per_parameter,
    )
    extra = float(np.average(special.expit(maximum.predictors[1]), weights=sample.prior_weights))
    chosen = ChosenModel(
        coefficients=list(_coefficients(fit, sample)),
        dispersion=fit.parameters["alpha"] if maximum.likelihood.scalars else None,
        parameters={"extra_zeros": extra},
        diagnostics=diagnostics,
    )
    checked = {"miscalibrated", "influential-rows", "singular-fit", *plain.checked}
    return with_shape(Examination(chosen, found, checked), fit, sample, seed)


def boundaries(name: str, maximum: Maximum) -> Iterator[Finding]:
    """Estimates at the edge of their range. The likelihood is then a limit, which is ranked like any other."""
    if maximum.likelihood.scalars and not maximum.estimate.parameters["alpha"]:
        yield finding("note", "singular-fit.alpha", name=name)
    if maximum.peak.interior[0]:
        return
    chance = special.expit(maximum.predictors[1])
    if certain := int((chance > 1 - CERTAIN).sum()):
        yield finding("warning", "singular-fit.zero-certain", name=name, count=certain)
    elif (chance < CERTAIN).all():
        yield finding("warning", "singular-fit.zero-vanishes", name=name)
    elif absent := int((chance < CERTAIN).sum()):
        yield finding("note", "singular-fit.zero-absent", name=name, count=absent)


def _of_the_design(model: Model, sample: Sample, folds: Folds, seed: int) -> Examination:
    """The checks that depend on the count part's columns and not on the distribution, from a Poisson model."""
    plain = replace(model, engine=GlmEngine(), family="poisson", params={}, other_blocks=())
    try:
        examined = plain.engine.final_fit(plain, sample).examine(plain, sample, folds, seed)
    except Failure:
        return Examination(ChosenModel(), [], set())
    return Examination(
        examined.model, [each for each in examined.findings if each.code in _OF_THE_DESIGN], _OF_THE_DESIGN
    )


def _coefficients(fit: MixtureFit, sample: Sample) -> Iterator[Coefficient]:
    estimates = iter(fit.estimates())
    for part in fit.parts:
        for place, size in enumerate(part.coefficients * part.columns(sample).std(axis=0)):
            _, term, estimate = next(estimates)
            is_intercept = part.design.intercept and not place
            yield Coefficient(term=term, estimate=estimate, standardised=None if is_intercept else size)
