"""The chosen mixed model: its coefficients and variance components, and how well it meets its assumptions."""

from collections.abc import Iterator

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.targets import Event
from prefect_parsimony.engines.examination import Checklist, Examination, calibration_curve
from prefect_parsimony.engines.glm import diagnostics as glm
from prefect_parsimony.engines.mixed.estimation import MixedEstimate
from prefect_parsimony.engines.mixed.predictor import MixedPredictor
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.trust import VarianceComponent


def drawn_residuals(estimate: MixedEstimate, seed: int) -> tuple[Floats, Floats]:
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


def examine(fit: MixedPredictor, estimate: MixedEstimate, model: Model, folds: Folds, seed: int) -> Examination:
    family, sample, checks = estimate.family, estimate.sample, Checklist()
    eta, standardised = drawn_residuals(estimate, seed)
    modelled = family.link.mean(eta)
    means = family.response_mean(modelled, fit.fixed.log_variance)
    checks.calibration(means, standardised, calibration_curve(model, sample, folds))
    checks.collinearity(fit.design, estimate.basis)
    groups = listing(fit.groups[at].term.label for at in estimate.singular)
    found = [finding("warning", "singular-fit.random", name=model.name, groups=groups)] if estimate.singular else []
    checks.note("singular-fit", found)
    checks.influence(sample, _cook(estimate))
    if not isinstance(sample.target, Event):
        checks.shape(glm.quantile_residuals(family, sample, modelled, estimate.dispersion, seed))
    if family.discrete:
        checks.events(glm.events(family, sample), estimate.k - model.intercept)
    else:
        checks.spread(means, standardised)
    return checks.examination(
        coefficients=fit.fixed.reported(glm.column_variances(estimate.basis)),
        dispersion=estimate.dispersion if family.extra_parameters else None,
        variance_components=list(_variance_components(fit, estimate)),
    )


def _cook(estimate: MixedEstimate) -> Floats:
    """How far the coefficients move when a row is left out, given the variances (Christensen and others, 1992)."""
    system, whitened = estimate.point.system, estimate.whitened()
    weights = system.products.weights
    reach = ((whitened @ estimate.covariance()) * whitened).sum(axis=1) / estimate.unit
    precision = weights - weights**2 * system.conditional.variances(estimate.layout) - reach
    with np.errstate(all="ignore"):
        cook = (estimate.row_scores() / precision) ** 2 * reach / estimate.unit / estimate.basis.rank
    return np.where(precision > 1e-8 * weights, cook, 0)


def _variance_components(fit: MixedPredictor, estimate: MixedEstimate) -> Iterator[VarianceComponent]:
    """In the columns' own units."""
    for groups, grouping, factor in zip(fit.groups, estimate.layout.groupings, fit.factors, strict=True):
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
