"""The chosen model as it is deployed: its coefficients, its other estimates and its diagnostics."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prefect_parsimony.engines.examination import Examination
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.protocols import DropsTerms
from prefect_parsimony.evaluation.resampling.splitting import make_folds
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.deployed import deployed_fit
from prefect_parsimony.selection.explanation.curves import curves
from prefect_parsimony.selection.study import Study


class Described(NamedTuple):
    study: Study
    """Its sample has the rows of the fit, and so any holdout too."""
    model: Model
    """With the terms that a penalty leaves on those rows."""
    fitted: Fitted
    examined: Examination


def describe(study: Study, decision: Decision, names: Mapping[int, str]) -> Described:
    """Raises `Failure`."""
    model, chose = decision.model, study
    # A record of an earlier format describes the fit without the holdout.
    fitted, sample = deployed_fit(replace(study, holdout=None) if before_format(3) else study, model)
    if sample is not study.sample:
        scheme = "kfold" if study.folds.scheme == "loo" else study.folds.scheme  # the rows may now pass its limit
        folds = make_folds(scheme, study.spec.cv.model_copy(update={"repeats": 1}), sample)
        study = replace(study, sample=sample, holdout=None, folds=folds)
        alone = Pool(model, np.ones((1, len(model.blocks)), bool), (model,))
        model = DropsTerms.of(model.engine).on_rows(alone, sample).model(0)
    on = study if model.engine.has_size else chose  # a model without one is examined by the folds, which are known
    examined = fitted.examine(model, on.sample, on.folds, study.spec.cv.seed)
    more = {
        "rows": len(sample),
        "right_side": None if model.right_side == decision.model.right_side else model.right_side,
        "curves": curves(sample, decision, fitted, names),
        "forms": fitted.forms(model),
    }
    return Described(study, model, fitted, examined.stating(**more))
