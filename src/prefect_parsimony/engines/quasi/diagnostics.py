"""A GLM's checks, for a model whose variance is known up to a dispersion."""

from dataclasses import replace

import numpy as np

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.examination import Examination
from prefect_parsimony.engines.glm.fitting import GlmFit
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.resampling.folds import Folds

_OF_COUNTS = {"residual-shape", "few-events"}


def over_dispersion(sample: Sample, dispersion: float) -> Sample:
    """With these weights the coefficients are the same, and the dispersion is 1."""
    return replace(sample, weights=(np.ones(len(sample)) if sample.weights is None else sample.weights) / dispersion)


def examine(fit: GlmFit, model: Model, folds: Folds, seed: int) -> Examination:
    """Of a fit whose dispersion is 1. The checks that take its response for plain counts are left out."""
    examined = GlmFit.examine(fit, model, fit.sample, folds, seed)
    plots = examined.model.diagnostics.model_copy(update={"quantiles": [], "events_per_parameter": None})
    found = [each for each in examined.findings if each.code not in _OF_COUNTS]
    return Examination(examined.model.model_copy(update={"diagnostics": plots}), found, examined.checked - _OF_COUNTS)
