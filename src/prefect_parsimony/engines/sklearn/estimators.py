"""scikit-learn estimators as challengers: found by name, seeded, and given the exposure and weights."""

from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils.discovery import all_estimators
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import ThreadpoolController

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.categorical.presence import Presence
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.sklearn.workers import WORKERS
from prefect_parsimony.schema.errors import SpecError, suggestion
from prefect_parsimony.schema.failure import Failure

ENTRY_POINTS = "prefect_parsimony.estimators"
_USUAL_MODULES, _USUAL_ENDINGS = ("linear_model", "ensemble"), ("Regressor", "Classifier", "Regression")


@cache
def _built_in() -> dict[str, type]:
    return dict(all_estimators(type_filter=["regressor", "classifier"]))


@cache
def _thread_pools() -> ThreadpoolController:
    """Importing scikit-learn has loaded its OpenMP library, so the controller finds it."""
    return ThreadpoolController()


@cache
def find(name: str) -> type:
    for module in _USUAL_MODULES:  # listing all estimators imports the whole library
        found = getattr(import_module(f"sklearn.{module}"), name, None) if name.endswith(_USUAL_ENDINGS) else None
        if isinstance(found, type):
            return found
    if name in _built_in():
        return _built_in()[name]
    registered = entry_points(group=ENTRY_POINTS)
    if name not in registered.names:
        raise SpecError(
            f"{name!r} is neither a scikit-learn regressor or classifier nor registered under the entry point "
            f"{ENTRY_POINTS}.{suggestion(name, [*_built_in(), *registered.names])}"
        )
    try:
        return registered[name].load()
    except (ImportError, AttributeError) as error:
        raise SpecError(f"{name} is registered, but its package does not load: {error}.") from None


def build(name: str, params: dict[str, Any], seed: int = 0) -> Any:
    """An unfitted estimator. Raises `SpecError` for a name or a parameter that does not exist."""
    try:
        estimator = find(name)()
        is_classifier(estimator)
    except (TypeError, AttributeError):
        raise SpecError(f"{name} wraps other estimators, which a spec cannot give it.") from None
    known = estimator.get_params(deep=False)
    for key in params:
        if key not in known:
            raise SpecError(f"{name} has no parameter {key!r}.{suggestion(key, known)} It has {', '.join(known)}.")
    seeded = {"random_state": seed} if "random_state" in known and params.get("random_state") is None else {}
    return estimator.set_params(**{key: _whole_keys(value) for key, value in params.items()} | seeded)


def _whole_keys(value: Any) -> Any:
    """A spec's keys are text, and `class_weight` needs its 0 and 1 back."""
    return (
        {int(key) if key.isdecimal() else key: item for key, item in value.items()}
        if isinstance(value, dict)
        else value
    )


def classifies(name: str) -> bool:
    return bool(is_classifier(build(name, {})))


def fit(model: Model, matrix: Floats, sample: Sample) -> Any:
    estimator = build(str(model.estimator), model.params, model.seed)
    y, weights = sample.observed, sample.prior_weights
    if sample.target.classes:
        presence = Presence.of(sample)
        y = presence.codes(sample).astype(float)
        if isinstance(by_label := model.params.get("class_weight"), dict):
            estimator.set_params(class_weight={code: by_label.get(name, 1) for code, name in enumerate(presence.names)})
    if sample.exposure is not None:
        y, weights = y / sample.exposure, weights * sample.exposure
    if is_classifier(estimator):
        if sample.exposure is not None or not hasattr(estimator, "predict_proba"):
            raise Failure("cv-failed.no-probabilities")
        if sample.trials is not None:
            weights = np.concatenate([weights * y, weights * (1 - y)])
            rows = np.flatnonzero(weights)
            matrix, y, weights = matrix[rows % len(y)], (rows < len(y)).astype(float), weights[rows]
    weighted = any(column is not None for column in (sample.weights, sample.trials, sample.exposure))
    if weighted and not has_fit_parameter(estimator, "sample_weight"):
        raise Failure("cv-failed.no-weights")
    return _guarded(WORKERS.fit, estimator, matrix, y, **({"sample_weight": weights} if weighted else {}))


def probabilities(estimator: Any, matrix: Floats) -> Floats:
    """Per row and class of its training rows."""
    return np.asarray(_guarded(estimator.predict_proba, matrix), dtype=float)


def predict(estimator: Any, matrix: Floats, sample: Sample) -> Floats:
    if is_classifier(estimator):
        return np.asarray(probabilities(estimator, matrix) @ (estimator.classes_ == 1))
    rate = np.asarray(_guarded(estimator.predict, matrix), dtype=float).reshape(len(sample))
    return rate if sample.exposure is None else rate * sample.exposure


def keeps_rows(estimator: Any, matrix: Floats) -> bool:
    """Whether it, or an estimator inside it, has a table with a line for each training row or made of such rows."""
    parts = list(vars(estimator).values())
    tables = [part for part in parts if isinstance(part, np.ndarray) and part.ndim == 2 and part.dtype.kind == "f"]
    of_rows = [table for table in tables if len(table) > 2 and table.shape[1] == matrix.shape[1]]
    return (
        any(len(table) == len(matrix) for table in tables)
        or any(all((matrix == row).all(axis=1).any() for row in table[:3]) for table in of_rows)
        or any(keeps_rows(part, matrix) for part in parts if isinstance(part, BaseEstimator))
    )


def _guarded(method: Any, *arguments: Any, **options: Any) -> Any:
    """Batches already run side by side, and one thread keeps sums in one order. Any error fails the candidate."""
    try:
        with _thread_pools().limit(limits=1, user_api="openmp"):
            return method(*arguments, **options)
    except Exception as error:
        raise Failure("cv-failed.estimator", {"error": str(error).strip().partition("\n")[0][:300]}) from None
