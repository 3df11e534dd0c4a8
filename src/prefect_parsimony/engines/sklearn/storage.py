"""A fitted estimator as a skops file, which loads without running stored code."""

import io
import re
import warnings
from contextlib import suppress
from importlib import import_module
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
import skops.io

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.fitted import Stored
from prefect_parsimony.engines.sklearn import estimators
from prefect_parsimony.schema.errors import DataError, SpecError
from prefect_parsimony.schema.messages import listing

# Parts of fitted models that skops does not list as safe by itself.
_PARTS = (
    "sklearn._loss.",
    "sklearn.tree._tree.",
    "sklearn.ensemble._hist_gradient_boosting.",
    "sklearn.linear_model._sgd_fast.",
    "sklearn.neural_network._stochastic_optimizers.",
    "sklearn.calibration.",
    "sklearn.metrics._scorer.",
    "sklearn.utils._bunch.",
    "numpy.dtype",
    "numpy.random.",
    "collections.OrderedDict",
    "collections.defaultdict",
    "builtins.bytearray",
)
_PROBE_ROWS = 16
FILE = "estimator.skops"


def store(estimator: Any, name: str, columns: int) -> Stored:
    """With the libraries' versions, and predictions that it must repeat when it is loaded."""
    try:
        content = bytes(skops.io.dumps(estimator))
    except Exception as error:  # each unsupported part raises in its own way
        raise DataError(f"skops cannot write a {name} ({type(error).__name__}).") from None
    return Stored({"versions": _versions_for(name), "probe": _probe(estimator, columns)}, {FILE: content})


def _versions_for(name: str) -> dict[str, str]:
    """Of scikit-learn, and of the package that registered the estimator."""
    modules = dict.fromkeys(["sklearn", _package_of(name)])
    return {
        "scikit-learn" if module == "sklearn" else module: str(getattr(import_module(module), "__version__", "?"))
        for module in modules
    }


def _probe(estimator: Any, columns: int) -> list[float | None]:
    """Predictions for fixed rows on the scale of the standardised design."""
    matrix = 1.5 * np.sin(np.arange(_PROBE_ROWS * columns) ** 2.0).reshape(_PROBE_ROWS, columns)
    if len(getattr(estimator, "classes_", ())) > 2:
        values = estimators.probabilities(estimator, matrix).ravel()
    else:
        values = estimators.predict(estimator, matrix, Sample(np.arange(_PROBE_ROWS), np.zeros(_PROBE_ROWS), {}))
    return [value if np.isfinite(value) else None for value in values.tolist()]


def restore(stored: Stored, name: str) -> Any:
    """Raises `DataError` unless the estimator loads and predicts as it did when it was stored."""
    content, probe = stored.files[FILE], np.array(stored.state.get("probe", []), dtype=float)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the probe tells whether another version matters
            estimator = _trusting_known_parts(content, name)
            now = np.array(_probe(estimator, len(stored.state["centre"])), dtype=float)
        if not len(probe) or np.allclose(now, probe, atol=0, equal_nan=True):
            return estimator
        cause = "it no longer gives the predictions that it gave"
    except SpecError:
        raise DataError(f"The stored model is a {name}, and no installed package registers that name.") from None
    except DataError:
        raise
    except Exception as error:  # the objects of another version fail in any way
        cause = str(error).partition("\n")[0]
    raise DataError(_explain(stored, name, cause))


def _package_of(name: str) -> str:
    return estimators.find(name).__module__.partition(".")[0]


def _trusting_known_parts(content: bytes, name: str) -> Any:
    """Trusts those parts, and the package that registered the estimator if it is not scikit-learn's."""
    package = _package_of(name)
    trusted = _PARTS if package == "sklearn" else (*_PARTS, f"{package}.")
    types = skops.io.get_untrusted_types(data=content)
    if foreign := [each for each in types if not each.startswith(trusted)]:
        raise TypeError(f"it holds types that are not safe to load: {listing(foreign)}")
    return skops.io.loads(content, trusted=types)


def _explain(stored: Stored, name: str, cause: str) -> str:
    now = _versions_for(name)
    for package, then in (stored.state.get("versions") or _versions_inside(stored.files[FILE])).items():
        if then != now.get(package, then):
            return (
                f"The stored model was fitted under {package} {then}, and does not load under {now[package]}, which is "
                f"installed. Run its spec again with `parsimony run` to refit it, or install {package}=={then}."
            )
    return f"The stored estimator is damaged: {cause}. Run its spec again with `parsimony run` to refit it."


def _versions_inside(content: bytes) -> dict[str, str]:
    """A document of format 1 has no versions, but scikit-learn leaves its own in the file."""
    with suppress(BadZipFile, KeyError):
        schema = ZipFile(io.BytesIO(content)).read("schema.json")
        if found := re.search(rb'"_sklearn_version":.*?"content": "\\"([\w.]+)', schema, re.DOTALL):
            return {"scikit-learn": found[1].decode()}
    return {}
