"""statsmodels' results of MNLogit and OrderedModel, for `compare`."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Classes
from prefect_parsimony.engines.categorical.families import FAMILIES
from prefect_parsimony.engines.categorical.newton import judged, on_basis
from prefect_parsimony.engines.foreign import ForeignFit, Measurement
from prefect_parsimony.engines.glm.results import basis_of
from prefect_parsimony.evaluation.likelihood import PROBABILITY
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.messages import finding

_FAMILIES = {"MNLogit": "multinomial", "OrderedModel": "ordinal"}


def adopt(name: str | None, fit: Any) -> ForeignFit | None:
    model: Any = getattr(fit, "model", None)
    family = _FAMILIES.get(type(model).__name__)
    if family is None or not hasattr(fit, "params"):
        return None
    if model.endog is None:
        raise SpecError(f"{name or 'A fit'} has had its data removed, so its rows cannot be checked.")
    if family == "ordinal" and (getattr(model.distr, "name", None) != "logistic" or np.any(model.offset)):
        raise SpecError(f'{name or "An OrderedModel"} can be compared only with `distr="logit"` and no offset.')
    matrix = np.empty((len(model.endog), 0)) if model.exog is None else model.exog
    names = [str(each) for each in model.exog_names][: matrix.shape[1]]
    response, labels = _response(model, family)
    formula = " ".join(str(getattr(model, "formula", None) or f"{response} ~ {' + '.join(names) or 1}").split())
    # Fits may number the same classes in different orders, so the rows are compared by their labels.
    classes, places = np.unique(labels, return_inverse=True)
    codes = np.asarray(model.endog, dtype=int)
    sample = Sample(np.arange(len(codes)), places[codes].astype(float), {}, Classes(classes=tuple(classes.tolist())))
    is_penalised = type(getattr(fit, "_results", fit)).__name__.startswith("L1")
    return ForeignFit(
        name=name or formula,
        response=response,
        formula=formula,
        family=None if is_penalised else family,
        link=None if is_penalised else "logit",
        likelihood_kind=None if is_penalised else PROBABILITY,
        sample=sample,
        design=pd.DataFrame(matrix, index=model.data.row_labels, columns=names, dtype=float),
        labelled=model.data.row_labels is not None,
        measure=partial(_measure, Sample(sample.rows, codes.astype(float), {}), float(fit.llf)),
    )


def _response(model: Any, family: str) -> tuple[str, list[str]]:
    """Its name, and its labels in the fit's own order."""
    written = str(getattr(model, "formula", None) or "").partition("~")[0].strip()
    name = written or str(getattr(model.data.orig_endog, "name", None) or model.endog_names)
    labels = model.labels if family == "ordinal" else model._ynames_map.values()
    return name, [str(label).removeprefix(f"{name}[").removesuffix("]").removesuffix(".0") for label in labels]


def _measure(sample: Sample, own: float, fit: ForeignFit) -> Measurement:
    """Refit from the result's own design, since OrderedModel often stops far short of the maximum."""
    design = fit.design
    if fit.family == "ordinal":
        design = pd.concat([pd.Series(1.0, design.index, name="thresholds"), design], axis=1)
    basis, aliased = basis_of(fit.name, design)
    solution, found = judged(on_basis(FAMILIES[str(fit.family)], basis, sample)), []
    if not own >= solution.loglik - 0.01:
        found.append(finding("warning", "refitted", name=fit.name, loglik=solution.loglik, own=own))
    return Measurement(solution.family.size, solution.loglik, found + aliased)
