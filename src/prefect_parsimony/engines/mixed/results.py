"""statsmodels' results of linear mixed models, for `compare`."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import ranks_of
from prefect_parsimony.data.sample import Sample, digest
from prefect_parsimony.engines.foreign import ForeignFit, Measurement
from prefect_parsimony.engines.glm.families import FAMILIES
from prefect_parsimony.engines.glm.results import basis_of, orthonormal
from prefect_parsimony.engines.mixed.design import within_limits
from prefect_parsimony.engines.mixed.estimation import estimate, require_identified
from prefect_parsimony.engines.mixed.layout import Grouping, Layout
from prefect_parsimony.evaluation.likelihood import DENSITY
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.messages import finding

_FAMILY = FAMILIES["gaussian"]("identity")


def adopt(name: str | None, result: Any) -> ForeignFit | None:
    model: Any = getattr(result, "model", None)
    kinds, called = {parent.__name__ for parent in type(model).__mro__}, name or "A fit"
    if "_BayesMixedGLM" in kinds:
        raise SpecError(
            f"{called} is a Bayesian mixed GLM, which has no maximised likelihood. Write it as a candidate of a spec, "
            "as in `y ~ x + (1 | site)`."
        )
    if "MixedLM" not in kinds:
        return None
    if model.endog is None:
        raise SpecError(f"{called} has had its data removed, so its rows cannot be checked.")
    if not np.isfinite(model.endog).all():
        raise SpecError(f"{called} is not a regression of one complete response on a design matrix.")
    groupings = _groupings(called, model, getattr(result, "freepat", None))
    names, response = [str(each) for each in model.exog_names][: model.k_fe], str(model.endog_names)
    fixed = " ".join(str(getattr(model, "formula", None) or f"{response} ~ {' + '.join(names)}").split())
    random = [*map(str, model.data.exog_re_names or []), *model.exog_vc.names]
    formula = f"{fixed} + random({', '.join(random)})"
    labels = model.data.row_labels
    is_penalised = getattr(result, "method", None) == "Regularized" or getattr(model, "cov_pen", None) is not None
    is_penalised = is_penalised or getattr(model, "fe_pen", None) is not None
    return ForeignFit(
        name=name or formula,
        response=response,
        formula=formula,
        family=None if is_penalised else _FAMILY.name,
        link=None if is_penalised else _FAMILY.link_name,
        likelihood_kind=None if is_penalised else DENSITY,
        sample=Sample(np.arange(len(model.endog)), np.asarray(model.endog, dtype=float), {}),
        design=pd.DataFrame(model.exog, index=labels, columns=names, dtype=float),
        labelled=labels is not None,
        measure=partial(_measure, groupings, result),
        other_part=repr([(digest(each.codes), digest(each.columns), each.widths) for each in groupings]).encode(),
    )


def _groupings(name: str, model: Any, free: Any) -> list[Grouping]:
    """The groups with their slopes, and a nested factor for each variance component."""
    members = [model.row_indices[label] for label in model.group_labels]
    codes, found = np.empty(len(model.endog), dtype=int), []
    for code, rows in enumerate(members):
        codes[rows] = code
    is_diagonal = free is not None and np.array_equal(free.cov_re, np.eye(model.k_re))
    if free is not None and not (
        np.all(free.fe_params) and np.all(free.vcomp) and (is_diagonal or np.all(free.cov_re))
    ):
        raise SpecError(f"{name} was fitted under constraints. Build them into its terms, and fit it again.")
    if model.k_re:
        slopes = np.asarray(model.exog_re, dtype=float)
        terms = [orthonormal(part)[0] for part in (np.hsplit(slopes, model.k_re) if is_diagonal else [slopes])]
        widths = tuple(term.columns.shape[1] for term in terms)
        found.append(Grouping(codes, len(members), np.hstack([term.columns for term in terms]), widths))
    for component, matrices in zip(model.exog_vc.names, model.exog_vc.mats, strict=True):
        levels, values, count = np.empty_like(codes), np.empty((len(codes), 1)), 0
        for rows, given in zip(members, matrices, strict=True):
            matrix = given.toarray() if hasattr(given, "toarray") else np.asarray(given, dtype=float)
            if (np.count_nonzero(matrix, axis=1) > 1).any():
                raise SpecError(
                    f"{name} cannot be compared: a row belongs to several levels of its variance component {component}."
                )
            levels[rows], values[rows, 0] = count + np.abs(matrix).argmax(axis=1), matrix.sum(axis=1)
            count += matrix.shape[1]
        levels = ranks_of(levels)
        found.append(Grouping(levels, int(levels.max()) + 1, values / (np.sqrt(np.mean(values**2)) or 1), (1,)))
    return sorted(found, key=lambda each: -each.levels * each.width)


def _measure(groupings: list[Grouping], result: Any, fit: ForeignFit) -> Measurement:
    """Refit by maximum likelihood from the result's own designs, since it may be REML or short of the maximum."""
    layout, (basis, aliased) = within_limits(Layout(groupings)), basis_of(fit.name, fit.design)
    require_identified(_FAMILY, layout, ["`groups`"] * len(groupings))
    refit = estimate(_FAMILY, basis, layout, fit.sample)
    refit.judge()
    found = []
    if result.model.reml:
        found.append(finding("warning", "refitted.reml", name=fit.name, loglik=refit.loglik))
    elif not abs(result.llf - refit.loglik) <= 0.01:
        found.append(finding("warning", "refitted.mixed", name=fit.name, loglik=refit.loglik))
    if refit.singular:
        found.append(finding("note", "singular-fit.candidates", names=fit.name))
    return Measurement(refit.k, refit.loglik, found + aliased)
