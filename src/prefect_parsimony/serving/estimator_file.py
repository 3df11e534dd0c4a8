"""A fitted estimator as a skops file, which loads without running stored code."""

from typing import Any

import skops.io

from prefect_parsimony.errors import DataError
from prefect_parsimony.models.estimators import find
from prefect_parsimony.record.messages import listing

# Parts of fitted scikit-learn models that skops does not list as safe by itself.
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
)


def dump(estimator: Any) -> bytes:
    return bytes(skops.io.dumps(estimator))


def load(content: bytes, name: str) -> Any:
    """Trusts those parts, and the package that registered the estimator if it is not scikit-learn's."""
    package = find(name).__module__.partition(".")[0]
    trusted = _PARTS if package == "sklearn" else (*_PARTS, f"{package}.")
    types = skops.io.get_untrusted_types(data=content)
    if foreign := [each for each in types if not each.startswith(trusted)]:
        raise DataError(f"The stored estimator holds types that are not safe to load: {listing(foreign)}.")
    return skops.io.loads(content, trusted=types)
