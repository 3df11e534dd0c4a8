"""The chosen model: its coefficients, and how well it meets its own assumptions."""

from collections import Counter

import numpy as np

from prefect_parsimony.data.conditioning import r_factor_of
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Event
from prefect_parsimony.engines.fitted import Examination, tested_once
from prefect_parsimony.engines.glm.families import Family
from prefect_parsimony.engines.glm.fitting import GlmFit, dispersion_of, pearson_residuals
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.diagnostics import residuals
from prefect_parsimony.evaluation.diagnostics.bins import binned
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.trust import ChosenModel, Coefficient, Diagnostics, Influence

_COOK_LIMIT = 0.5
_MOST_INFLATION = 10
FEWEST_EVENTS = 10

_MOST_QUANTILE_ROWS = 100_000


def examine(fit: GlmFit, model: Model, folds: Folds, seed: int) -> Examination:
    sample, family, solution = fit.sample, fit.family, fit.solution
    dispersion, k = dispersion_of(family, solution), fit.rank + family.extra_parameters
    pearson = pearson_residuals(family, sample, solution)
    standardised = pearson if family.discrete else pearson / np.sqrt(np.mean(pearson**2))
    means = family.response_mean(solution.mean, fit.log_variance)
    predicted, rows = (means, sample) if family.least_squares else tested_once(model, sample, folds)
    leverage = fit.leverage()
    with np.errstate(all="ignore"):  # Cook's (1977) distance is r^2 h / (p (1 - h)^2)
        cook = np.where(leverage < 1 - 1e-8, standardised**2 * leverage / (1 - leverage) ** 2 / fit.rank, 0)
    fifth = np.sort(np.nan_to_num(cook, nan=-1))[-5:][0]  # a stable sort of all the rows is far slower
    largest = np.flatnonzero(~(cook < fifth))
    worst = largest[np.argsort(-cook[largest], kind="stable")[:5]]
    inflation = variance_inflation(fit)
    found, checked = list[Finding](), {"influential-rows", "collinearity"}
    if not sample.context:  # the test needs independent errors, and those of a series are not
        found += residuals.calibration(means, standardised)
        checked.add("miscalibrated")
    found += collinear_terms(model, inflation)

    if (count := int((cook > _COOK_LIMIT).sum())) > 0:
        found.append(finding("warning", "influential-rows", count=count, rows=listing(sample.rows[worst[:count]] + 1)))
    quantiles, events, penalty = [], None, None
    if not isinstance(sample.target, Event):
        some = slice(None, None, -(-len(sample) // _MOST_QUANTILE_ROWS))
        normal = family.quantile_residuals(sample.only(()).take(some), solution.mean[some], dispersion, seed)
        quantiles = residuals.quantile_pairs(normal)
        found += residuals.shape(normal)
        checked.add("residual-shape")
        if not family.discrete:
            found += residuals.spread(means, standardised)
            checked.add("residual-spread")
    if family.discrete:
        events = _events(family, sample) / max(fit.rank - model.intercept, 1)
        if events < FEWEST_EVENTS:
            found.append(finding("warning", "few-events", ratio=events, needed=FEWEST_EVENTS))
        checked.add("few-events")
    if fit.likelihood and not fit.separated:
        # Takeuchi's (1976) penalty is the trace of the scores' covariance over the information.
        scaled = pearson**2 / (1.0 if family.discrete else dispersion)
        penalty = float(leverage @ scaled) + _dispersion_penalty(fit, sample, dispersion)
        if penalty > max(1.5 * k, k + 2):
            found.append(finding("warning", "misspecified", penalty=penalty, k=k))
        checked.add("misspecified")

    diagnostics = Diagnostics(
        residuals=binned(means, standardised),
        quantiles=quantiles,
        calibration=binned(predicted, rows.observed, rows.prior_weights, 10),
        influence=[Influence(row=sample.rows[row] + 1, cook=cook[row]) for row in worst],
        influence_limit=_COOK_LIMIT,
        inflation=inflation,
        events_per_parameter=events,
        takeuchi=penalty,
    )
    shown = dispersion if family.extra_parameters else None
    chosen = ChosenModel(coefficients=_coefficients(fit), dispersion=shown, diagnostics=diagnostics)
    return Examination(chosen, found, checked)


def _events(family: Family, sample: Sample) -> float:
    """The total count, or the rarer of the successes and the failures."""
    events = float(sample.y.sum())
    if family.largest_mean > 1:
        return events
    return min(events, (len(sample) if sample.trials is None else float(sample.trials.sum())) - events)


def _coefficients(fit: GlmFit) -> list[Coefficient]:
    standardised = fit.coefficients * np.sqrt(np.maximum(fit.column_variances(), 0))
    return [
        Coefficient(term=term, estimate=estimate, standardised=None if fit.design.intercept and not place else size)
        for place, ((_, term, estimate), size) in enumerate(zip(fit.estimates(), standardised, strict=True))
    ]


def variance_inflation(fit: GlmFit) -> dict[str, float]:
    """Fox and Monette's generalised variance inflation, to the power of one over the term's columns."""
    design, basis = fit.design, fit.basis
    if not design.intercept or len(design.blocks) < 2:
        return {}
    r_factor, inflation = np.linalg.inv(basis.transform), {}
    for block, span in zip(design.blocks, design.spans(), strict=True):
        if len(own := np.flatnonzero(np.isin(basis.kept, span))):
            sizes = [r_factor_of(part).diagonal() for part in (r_factor[:, own], basis.transform[own].T)]
            inflation[block.term.label] = float(np.exp(2 * np.log(np.abs(sizes)).sum() / len(own)))
    return inflation


def collinear_terms(model: Model, inflation: dict[str, float]) -> list[Finding]:
    """Terms built from the same column, as x and I(x^2) are, overlap by design and are passed over."""
    uses = Counter(name for block in model.blocks for name in {column.name for column in block.term.columns})
    alone = [block.term.label for block in model.blocks if all(uses[column.name] == 1 for column in block.term.columns)]
    high = [term for term in alone if inflation.get(term, 0) > _MOST_INFLATION]
    return (
        [finding("warning", "collinearity", terms=listing(high), worst=max(map(inflation.__getitem__, high)))]
        if high
        else []
    )


def _dispersion_penalty(fit: GlmFit, sample: Sample, dispersion: float) -> float:
    """The dispersion's part of Takeuchi's penalty: the squared scores over the curvature, by central differences."""
    family, step = fit.family, 1e-2
    if not family.extra_parameters or not dispersion:
        return float(family.extra_parameters)
    low, middle, high = (
        family.logliks(sample, fit.solution.mean, dispersion * np.exp(each)) for each in (-step, 0, step)
    )
    curvature = float((2 * middle - low - high).sum())
    return float((((high - low) / 2) ** 2).sum() / curvature) if curvature > 0 else 1.0
