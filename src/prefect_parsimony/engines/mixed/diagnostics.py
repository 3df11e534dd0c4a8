"""The chosen mixed model: its coefficients and variance components, and how well it meets its assumptions."""

from collections.abc import Iterator

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.targets import Event
from prefect_parsimony.engines.fitted import Examination, tested_once
from prefect_parsimony.engines.glm import diagnostics as glm
from prefect_parsimony.engines.glm.fitting import GlmFit
from prefect_parsimony.engines.mixed.estimation import Estimate
from prefect_parsimony.engines.mixed.fitting import MixedFit
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.diagnostics import residuals
from prefect_parsimony.evaluation.diagnostics.bins import binned
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.trust import ChosenModel, Diagnostics, Influence, VarianceComponent


def drawn_residuals(estimate: Estimate, seed: int) -> tuple[Floats, Floats]:
    """The linear predictor and the Pearson residuals, at one draw of the effects from their conditional distribution.

    At the modes the residuals of a group are correlated with each other and with the fit, and tests would reject a true
    model. At a draw they are independent again (Waagepetersen, 2006).
    """
    layout, system, generator = estimate.layout, estimate.point.system, np.random.default_rng([seed, 5])
    weights, draws = system.products.weights, layout.by_level(generator.normal(size=layout.size))
    prior = np.concatenate([(draw @ factor.T).ravel() for draw, factor in zip(draws, system.factors, strict=True)])
    noisy = weights * (layout.matrix @ prior) + np.sqrt(weights) * generator.normal(size=len(weights))
    shift = np.sqrt(estimate.unit) * (layout.matrix @ (prior - system.conditional.times(layout.transposed @ noisy)))
    pearson = estimate.row_scores() / np.sqrt(weights) - np.sqrt(weights) * shift
    return estimate.eta + shift, pearson / np.sqrt(estimate.unit)


def examine(fit: MixedFit, model: Model, folds: Folds, seed: int) -> Examination:
    estimate, family, sample = fit.estimate, fit.fixed.family, fit.estimate.sample
    eta, standardised = drawn_residuals(estimate, seed)
    modelled = family.link.mean(eta)
    means = family.response_mean(modelled, fit.fixed.log_variance)
    predicted, rows = tested_once(model, sample, folds)
    # The fixed part as a GLM, for what depends on its columns and coefficients alone.
    fixed = GlmFit(**vars(fit.fixed), sample=sample, basis=estimate.basis, solution=estimate.pooled)
    inflation, cook = glm.variance_inflation(fixed), _cook(estimate)
    worst = np.argsort(-cook, kind="stable")[:5]
    found = [*residuals.calibration(means, standardised), *glm.collinear_terms(model, inflation)]
    checked = {"miscalibrated", "influential-rows", "collinearity", "singular-fit"}

    if estimate.singular:
        groups = listing(fit.groups[at].term.label for at in estimate.singular)
        found.append(finding("warning", "singular-fit.random", name=model.name, groups=groups))
    if (count := int((cook > glm._COOK_LIMIT).sum())) > 0:
        found.append(finding("warning", "influential-rows", count=count, rows=listing(sample.rows[worst[:count]] + 1)))
    quantiles, events = [], None
    if not isinstance(sample.target, Event):
        some = slice(None, None, -(-len(sample) // glm._MOST_QUANTILE_ROWS))
        normal = family.quantile_residuals(sample.only(()).take(some), modelled[some], estimate.dispersion, seed)
        quantiles = residuals.quantile_pairs(normal)
        found += residuals.shape(normal)
        checked.add("residual-shape")
    if family.discrete:
        events = glm._events(family, sample) / max(estimate.k - model.intercept, 1)
        if events < glm.FEWEST_EVENTS:
            found.append(finding("warning", "few-events", ratio=events, needed=glm.FEWEST_EVENTS))
        checked.add("few-events")
    else:
        found += residuals.spread(means, standardised)
        checked.add("residual-spread")

    diagnostics = Diagnostics(
        residuals=binned(means, standardised),
        quantiles=quantiles,
        calibration=binned(predicted, rows.observed, rows.prior_weights, 10),
        influence=[Influence(row=sample.rows[row] + 1, cook=cook[row]) for row in worst],
        influence_limit=glm._COOK_LIMIT,
        inflation=inflation,
        events_per_parameter=events,
    )
    chosen = ChosenModel(
        coefficients=glm._coefficients(fixed),
        dispersion=estimate.dispersion if family.extra_parameters else None,
        variance_components=list(variance_components(fit)),
        diagnostics=diagnostics,
    )
    return Examination(chosen, found, checked)


def _cook(estimate: Estimate) -> Floats:
    """How far the coefficients move when a row is left out, given the variances (Christensen and others, 1992)."""
    system, whitened = estimate.point.system, estimate.whitened()
    weights = system.products.weights
    reach = ((whitened @ estimate.covariance()) * whitened).sum(axis=1) / estimate.unit
    precision = weights - weights**2 * system.conditional.variances(estimate.layout) - reach
    with np.errstate(all="ignore"):
        cook = (estimate.row_scores() / precision) ** 2 * reach / estimate.unit / estimate.basis.rank
    return np.where(precision > 1e-8 * weights, cook, 0)


def variance_components(fit: MixedFit) -> Iterator[VarianceComponent]:
    """In the columns' own units."""
    for groups, grouping, factor in zip(fit.groups, fit.estimate.layout.groupings, fit.factors, strict=True):
        for slopes, span in zip(groups.slopes, grouping.spans, strict=True):
            root = np.sqrt(fit.unit) * slopes.to_raw() @ factor[span, span]
            names, sds = [slopes.design.names()[column] for column in slopes.kept], np.linalg.norm(root, axis=1)
            varies = sds > 0 if np.abs(factor[span, span]).max() > 1e-4 else np.zeros(len(sds), dtype=bool)
            for at, name in enumerate(names):
                correlations = {
                    names[other]: float(np.clip(root[at] @ root[other] / sds[at] / sds[other], -1, 1))
                    for other in range(at)
                    if varies[at] and varies[other]
                }
                sd = sds[at] if varies[at] else 0.0
                yield VarianceComponent(
                    group=groups.term.label, levels=groups.levels, term=name, sd=sd, correlations=correlations
                )
