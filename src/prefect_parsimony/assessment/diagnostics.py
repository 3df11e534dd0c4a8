"""The chosen model: its coefficients, and how well it meets its own assumptions."""

from collections import Counter
from typing import Any

import numpy as np

from prefect_parsimony.arrays import Floats
from prefect_parsimony.assessment import residuals
from prefect_parsimony.assessment.summaries import binned
from prefect_parsimony.decision.assumptions import pearson_residuals
from prefect_parsimony.models.fitting import FittedEstimator, Workings, dispersion_of
from prefect_parsimony.models.irls import information_of, working_regression
from prefect_parsimony.models.model import Model
from prefect_parsimony.record.basics import Finding
from prefect_parsimony.record.messages import finding, listing
from prefect_parsimony.record.trust import ChosenModel, Coefficient, Diagnostics, Influence
from prefect_parsimony.sample import Sample
from prefect_parsimony.scoring.out_of_fold import out_of_fold
from prefect_parsimony.study import Study

_COOK_LIMIT = 0.5
_MOST_INFLATION = 10
_FEWEST_EVENTS = 10

Examined = tuple[ChosenModel, list[Finding], set[str]]  # the last: the checks that ran


def _out_of_fold(study: Study, model: Model) -> tuple[Floats, Sample]:
    predicted = out_of_fold(model, study.sample, study.folds.first()).predicted[0]
    tested = study.folds.assignment[0] >= 0
    return predicted[tested], study.sample.only(()).take(tested)


def examine_estimator(study: Study, model: Model, fitted: FittedEstimator) -> Examined:
    """A flexible model can fit its own rows exactly, so only out-of-fold predictions say anything."""
    predicted, rows = _out_of_fold(study, model)
    errors = (rows.target - predicted) * np.sqrt(rows.mass)
    errors = errors / (np.sqrt(np.mean(errors**2)) or 1.0)
    plots = Diagnostics(residuals=binned(predicted, errors), calibration=binned(predicted, rows.target, rows.mass, 10))
    found = [
        *residuals.calibration(predicted, errors),
        *[finding("warning", "keeps-rows", name=model.name)] * fitted.keeps_rows,
    ]
    return ChosenModel(diagnostics=plots), found, {"miscalibrated", "keeps-rows"}


def examine_formula(study: Study, model: Model, workings: Workings) -> Examined:
    sample, family, solution = study.sample, workings.fitted.family, workings.solution
    dispersion, k = dispersion_of(family, solution), workings.basis.rank + family.extra_parameters
    pearson = pearson_residuals(family, sample, solution)
    standardised = pearson if family.discrete else pearson / np.sqrt(np.mean(pearson**2))
    means = np.exp(solution.mean + workings.fitted.log_variance / 2) if family.name == "lognormal" else solution.mean
    predicted, rows = (means, sample) if family.least_squares else _out_of_fold(study, model)
    leverage = _leverage(workings, sample)
    with np.errstate(all="ignore"):
        cook = np.where(leverage < 1 - 1e-8, standardised**2 * leverage / (1 - leverage) ** 2 / workings.basis.rank, 0)
    worst = np.argsort(-cook, kind="stable")[:5]
    inflation = _inflation(workings)
    fields: dict[str, Any] = {}
    found = [*residuals.calibration(means, standardised), *_collinearity(model, inflation)]
    checked = {"miscalibrated", "influential-rows", "collinearity"}

    if (count := int((cook > _COOK_LIMIT).sum())) > 0:
        found.append(finding("warning", "influential-rows", count=count, rows=listing(sample.rows[worst[:count]] + 1)))
    if not sample.binary:
        normal = residuals.quantile_residuals(family, sample, solution.mean, dispersion, study.spec.cv.seed)
        fields["quantiles"] = residuals.quantile_pairs(normal)
        found += residuals.shape(normal)
        checked.add("residual-shape")
        if not family.discrete:
            found += residuals.spread(means, standardised)
            checked.add("residual-spread")
    if family.discrete:
        events = sample.y.sum()
        if family.name == "binomial":
            events = min(events, (len(sample) if sample.trials is None else sample.trials.sum()) - events)
        fields["events_per_parameter"] = per = float(events / max(workings.basis.rank - model.intercept, 1))
        found += [finding("warning", "few-events", ratio=per, needed=_FEWEST_EVENTS)] * (per < _FEWEST_EVENTS)
        checked.add("few-events")
    if family.has_likelihood(sample):
        scaled = pearson**2 / (1.0 if family.discrete else dispersion)
        fields["takeuchi"] = penalty = float(leverage @ scaled) + _dispersion_penalty(workings, sample, dispersion)
        found += [finding("warning", "misspecified", penalty=penalty, k=k)] * (penalty > max(1.5 * k, k + 2))
        checked.add("misspecified")

    diagnostics = Diagnostics(
        residuals=binned(means, standardised),
        calibration=binned(predicted, rows.target, rows.mass, 10),
        influence=[Influence(row=sample.rows[row] + 1, cook=cook[row]) for row in worst],
        influence_limit=_COOK_LIMIT,
        inflation=inflation,
        **fields,
    )
    shown = dispersion if family.extra_parameters else None
    return ChosenModel(coefficients=_coefficients(workings), dispersion=shown, diagnostics=diagnostics), found, checked


def _coefficients(workings: Workings) -> list[Coefficient]:
    fitted, basis = workings.fitted, workings.basis
    loadings = np.linalg.inv(basis.transform)
    variances = (loadings**2).sum(axis=0) - (basis.columns.mean(axis=0) @ loadings) ** 2
    standardised = fitted.coefficients * np.sqrt(np.maximum(variances, 0))
    return [
        Coefficient(term=term, estimate=estimate, standardised=None if fitted.design.intercept and not place else size)
        for place, ((term, estimate), size) in enumerate(
            zip(fitted.named_coefficients().items(), standardised, strict=True)
        )
    ]


def _leverage(workings: Workings, sample: Sample) -> Floats:
    columns = workings.basis.columns
    weights, _ = working_regression(workings.fitted.family, sample, workings.solution)
    inverse = np.linalg.pinv(information_of(columns, weights), hermitian=True)
    pieces = np.array_split(columns, len(columns) // 2**14 + 1)
    return np.concatenate([((piece @ inverse) * piece).sum(axis=1) for piece in pieces]) * weights


def _inflation(workings: Workings) -> dict[str, float]:
    """Fox and Monette's generalised variance inflation, to the power of one over the term's columns."""
    design, basis = workings.fitted.design, workings.basis
    if not design.intercept or len(design.blocks) < 2:
        return {}
    triangle, inflation = np.linalg.inv(basis.transform), {}
    for block, span in zip(design.blocks, design.spans(), strict=True):
        if len(own := np.flatnonzero(np.isin(basis.kept, span))):
            sizes = [np.linalg.svd(part, compute_uv=False) for part in (triangle[1:, own], basis.transform[own])]
            inflation[block.term.label] = float(np.exp(2 * np.log(sizes).sum() / len(own)))
    return inflation


def _collinearity(model: Model, inflation: dict[str, float]) -> list[Finding]:
    """Terms built from the same column, as x and I(x^2) are, overlap by design and are passed over."""
    uses = Counter(name for block in model.blocks for name in {column.name for column in block.term.columns})
    alone = [block.term.label for block in model.blocks if all(uses[column.name] == 1 for column in block.term.columns)]
    high = [term for term in alone if inflation.get(term, 0) > _MOST_INFLATION]
    return (
        [finding("warning", "collinearity", terms=listing(high), worst=max(map(inflation.__getitem__, high)))]
        if high
        else []
    )


def _dispersion_penalty(workings: Workings, sample: Sample, dispersion: float) -> float:
    """The dispersion's part of Takeuchi's penalty: the squared scores over the curvature, by central differences."""
    family, step = workings.fitted.family, 1e-2
    if not family.extra_parameters or not dispersion:
        return float(family.extra_parameters)
    low, middle, high = (
        family.logliks(sample, workings.solution.mean, dispersion * np.exp(each)) for each in (-step, 0, step)
    )
    curvature = float((2 * middle - low - high).sum())
    return float((((high - low) / 2) ** 2).sum() / curvature) if curvature > 0 else 1.0
