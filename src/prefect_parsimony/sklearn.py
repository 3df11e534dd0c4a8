"""The whole selection as a scikit-learn estimator."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from ruamel.yaml import YAML
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, column_or_1d, validate_data

from prefect_parsimony.data.reading.cells import fold, spell
from prefect_parsimony.data.targets import Target
from prefect_parsimony.init.candidates import Wishes
from prefect_parsimony.init.response import ResponseGuess
from prefect_parsimony.init.survey import survey
from prefect_parsimony.init.writing import spec_text
from prefect_parsimony.production.jobs import SpecSource, fit
from prefect_parsimony.production.models.segmented import SegmentedModel
from prefect_parsimony.schema.errors import DataError, SpecError
from prefect_parsimony.schema.labels import matched
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.spec import DataSpec, Spec

__all__ = ["ParsimonyClassifier", "ParsimonyRegressor"]


class _ParsimonyEstimator(ABC, BaseEstimator):
    def __init__(self, spec: SpecSource | None = None, *, interpretable: bool = False, assess: bool = False) -> None:
        self.spec = spec
        self.interpretable = interpretable
        self.assess = assess

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    @abstractmethod
    def _response(self, y: np.ndarray) -> np.ndarray:
        """The column to model."""

    @abstractmethod
    def _accept(self, target: Target, y: np.ndarray) -> None:
        """Raises unless the model predicts what this kind of estimator must."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Choose among the candidates, and refit the chosen one. Raises `Refused` for a broken red line."""
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        table, name = self._table(X, reset=True), getattr(y, "name", None)
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=None, ensure_min_samples=2, input_name="y"), warn=True)
        check_consistent_length(table, y, sample_weight)
        keys = self._keys()
        roles = {"response": keys.get("response") or _free_name(name if isinstance(name, str) else "y", table)}
        columns = {}
        if sample_weight is not None:
            roles["weights"], weights = (
                keys.get("weights") or _free_name("sample_weight", table),
                _weights(sample_weight),
            )
            table, y, columns[roles["weights"]] = table[weights > 0], y[weights > 0], weights[weights > 0]
        if twice := [own for own in roles.values() if _free_name(own, table) != own]:
            raise SpecError(f"X holds {listing(twice)}, which the spec takes from y or sample_weight. Drop it from X.")
        table = pd.concat([table, pd.DataFrame(columns | {roles["response"]: self._response(y)}, table.index)], axis=1)
        self.spec_ = Spec.load(keys | roles) if self.spec is not None else self._first_spec(table, roles)
        model = fit(self.spec_, table)
        self._accept(
            (model.segment(model.labels[0]) if isinstance(model, SegmentedModel) else model).document.target, y
        )
        self.model_, self.record_ = model, model.record
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def _keys(self) -> dict[str, Any]:
        if self.spec is None or isinstance(self.spec, Mapping):
            return dict(self.spec or {})
        return Spec.load(self.spec).model_dump(by_alias=True, exclude_unset=True)

    def _first_spec(self, table: pd.DataFrame, roles: dict[str, str]) -> Spec:
        """That of `parsimony init`, for the kind of response that this estimator has."""
        given, classes = {"weights": roles["weights"]} if "weights" in roles else {}, isinstance(self, ClassifierMixin)
        found = survey(table, roles["response"], DataSpec(), given, classes=classes)
        if not (classes or found.guess.is_number):
            found.guess = ResponseGuess(("gaussian",), "gaussian", "is a measurement")
        text = spec_text(found, {}, DataSpec(), Wishes(interpretable=self.interpretable))
        return Spec.load(YAML(typ="safe", pure=True).load(text) | {"assess": self.assess})

    def _table(self, X: Any, *, reset: bool) -> pd.DataFrame:
        """A DataFrame keeps its types. Columns without names are x0, x1 and so on."""
        if not isinstance(X, pd.DataFrame):
            has_names = hasattr(X, "columns") and hasattr(X, "to_pandas")
            X = X.to_pandas() if has_names else check_array(X, dtype=None, ensure_all_finite=False, estimator=self)
        validate_data(self, X, reset=reset, skip_check_array=True)
        names = getattr(self, "feature_names_in_", [f"x{at}" for at in range(self.n_features_in_)])
        table = pd.DataFrame(X).set_axis(list(names), axis="columns")
        return table.reset_index(drop=True).infer_objects()

    def _predictions(self, X: Any, *, whole: bool) -> pd.DataFrame:
        check_is_fitted(self)
        table = self._table(X, reset=False)
        found = self.model_.predict_frame(table) if whole else self.model_.predict(table).to_frame()
        if len(blank := np.flatnonzero(found["prediction"].isna())):
            raise DataError(
                f"The model has no prediction for the rows at positions {listing(blank[:6], total=len(blank))}. "
                "For rows with gaps, set `incomplete: fill` under the spec's `data`."
            )
        return found


class ParsimonyRegressor(RegressorMixin, _ParsimonyEstimator):
    """Chooses a model of a number in `fit`, and predicts its mean.

    `spec` is a path, a dict or a `Spec`, and a dict need not name the response. Without one it is that of
    `parsimony init`, to which `interpretable` and `assess` apply. After `fit`, `model_` is the fitted model, `record_`
    the record of the choice, and `spec_` the spec that was run.
    """

    def _response(self, y: np.ndarray) -> np.ndarray:
        return np.asarray(check_array(y, ensure_2d=False, dtype=float, input_name="y"))

    def _accept(self, target: Target, y: np.ndarray) -> None:
        if target.classes or (target.event is not None and (target.event != "1" or not np.isin(y, [0, 1]).all())):
            raise SpecError(
                "The spec models y as classes. Give its candidates a `family` for numbers, such as gaussian."
            )

    def predict(self, X: Any) -> np.ndarray:
        return np.array(self._predictions(X, whole=False)["prediction"], dtype=float)


class ParsimonyClassifier(ClassifierMixin, _ParsimonyEstimator):
    """Chooses a model of two or more classes in `fit`. Its parameters and attributes are those of the regressor."""

    def _response(self, y: np.ndarray) -> np.ndarray:
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("y has only one class, so there is nothing to model.")
        is_coded = y.dtype.kind in "iuf" and len(self.classes_) == 2 and not self._keys().get("event")
        self._labels = ["0", "1"] if is_coded else list(map(spell, self.classes_))
        return codes if is_coded else y

    def _accept(self, target: Target, y: np.ndarray) -> None:
        names = target.classes or ([target.event] if target.event is not None else [])
        if not names:
            raise SpecError("The spec models y as a number. Give its candidates `family: multinomial` or `binomial`.")
        own = matched(self._labels, names)
        if sorted(label for label in own if label in names) != sorted(names) or len(own) != max(len(names), 2):
            raise DataError(f"Some classes of y are read as one, or as missing: {listing(self._labels)}. Rename them.")
        self._columns = [f"p_{label}" for label in own] if target.classes else []
        self._event = None if target.classes else own.index(names[0])

    def predict_proba(self, X: Any) -> np.ndarray:
        """A column for each of `classes_`."""
        return self._probabilities(self._predictions(X, whole=True))

    def _probabilities(self, found: pd.DataFrame) -> np.ndarray:
        if self._event is None:
            return np.array(found[self._columns], dtype=float)
        event = found["prediction"].to_numpy(float)
        return np.column_stack([1 - event, event] if self._event else [event, 1 - event])

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest class or, where the spec has `costs`, the one that they decide on."""
        found = self._predictions(X, whole=True)
        if self._event is not None and "decision" in found:
            return np.asarray(self.classes_[np.where(found["decision"].to_numpy(bool), self._event, 1 - self._event)])
        return np.asarray(self.classes_[self._probabilities(found).argmax(axis=1)])


def _free_name(name: str, table: pd.DataFrame) -> str:
    taken = {fold(str(column)) for column in table}
    while not name.strip() or fold(name) in taken:
        name += "_"
    return name


def _weights(sample_weight: Any) -> np.ndarray:
    weights = check_array(sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weights.ndim != 1 or (weights < 0).any() or not weights.any():
        raise ValueError("sample_weight needs one number for each row, none below zero and not all zero.")
    return np.asarray(weights)
