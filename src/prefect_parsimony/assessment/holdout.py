"""The holdout: scored once, and the only rows from which an interval or a p-value is ever given."""

from typing import Any

import numpy as np
from scipy import stats
from statsmodels.regression.linear_model import OLS

from prefect_parsimony.arrays import Flags, Floats, Ints
from prefect_parsimony.models import judgement
from prefect_parsimony.models.conditioning import Basis, Conditioned
from prefect_parsimony.models.failure import Failure
from prefect_parsimony.models.fitting import Fitted, FittedFormula
from prefect_parsimony.models.irls import maximise, working_regression
from prefect_parsimony.record.messages import listing, statement
from prefect_parsimony.record.trust import Holdout, Interval
from prefect_parsimony.sample import Sample
from prefect_parsimony.scoring.constant import constant_for
from prefect_parsimony.scoring.losses import ROW_LOSSES, mean_loss, row_losses, score_of
from prefect_parsimony.scoring.splitting import unit_of
from prefect_parsimony.study import Study

_FEWEST_CLUSTERS = 5
_TIME_BLOCKS = 8
_LEVEL = 0.95


def score_holdout(study: Study, fitted: Fitted) -> Holdout:
    held = study.holdout
    assert held is not None
    unit = unit_of(study.folds, study.sample)
    try:
        predicted = fitted.predict(held)
    except Failure:
        predicted = np.full(len(held), np.nan)
    loss, constant = (mean_loss(study.loss, held, each) for each in (predicted, constant_for(study.sample, held)))
    fields: dict[str, Any] = {"caveat": statement("holdout.estimator")}
    if isinstance(fitted, FittedFormula):
        try:
            fields = intervals(fitted, held, unit)
        except Failure as failure:
            fields = {"caveat": statement("holdout.refit", code=failure.code)}
    if not np.isfinite(loss):
        fields["caveat"] = statement("holdout.loss", loss=study.loss)
    elif study.loss in ROW_LOSSES:
        units = _units(held, unit)
        sizes = np.bincount(units, held.mass).astype(float)
        spread = score_of(np.bincount(units, held.mass * row_losses(study.loss, held, predicted)) / sizes, sizes)
        fields["se"] = spread and spread.se
    finite = {key: value if np.isfinite(value) else None for key, value in {"loss": loss, "constant": constant}.items()}
    return Holdout(rows=len(held), unit=unit, level=_LEVEL, **finite, **fields)


def _codes(keys: Ints | None) -> Ints:
    return np.unique(np.asarray(keys), return_inverse=True)[1]


def _units(held: Sample, unit: str) -> Ints:
    if unit == "time":
        times = _codes(held.time)
        return _codes(times * _TIME_BLOCKS // (times.max() + 1))
    return _codes(held.group if unit == "groups" else held.rows)


def intervals(fitted: FittedFormula, held: Sample, unit: str) -> dict[str, Any]:
    """Refit on the held-out rows with the columns that the training rows defined. Raises `Failure`."""
    family, design = fitted.family, fitted.design
    judgement.require_support(family, held)
    # A row that alone fixes a coefficient tells nothing of its error, so the two are left out together.
    alone = Conditioned(design.matrix(held), design.intercept).basis(fitted.kept).leverage > 1 - 1e-8
    if alone.all():
        raise Failure("too-few-rows")
    held = held.take(~alone)
    conditioned = Conditioned(design.matrix(held), design.intercept)
    basis = conditioned.basis(fitted.kept)
    solution = maximise(family, basis, held)
    judgement.judge(family, basis, held, solution)

    clusters = 0 if held.group is None else len(np.unique(held.group))
    if unit == "groups" and clusters < _FEWEST_CLUSTERS:
        return {"caveat": statement("holdout.groups", groups=clusters, needed=_FEWEST_CLUSTERS)}
    errors = "clustered" if clusters >= _FEWEST_CLUSTERS else "serial" if unit == "time" else "robust"
    weights, residuals = working_regression(family, held, solution)
    covariance, freedom = _covariance(
        basis.columns * np.sqrt(weights)[:, None], residuals * np.sqrt(weights), held, errors
    )

    to_raw = conditioned.scaling.to_raw()[np.ix_(basis.kept, basis.kept)] @ basis.transform
    with np.errstate(invalid="ignore"):
        estimates, ses = to_raw @ solution.coefficients, np.sqrt(np.einsum("ij,jk,ik->i", to_raw, covariance, to_raw))
    usable = _estimable(conditioned, basis, fitted.kept) & (ses > 0) & np.isfinite(ses)
    names, reach = design.names(), stats.t.ppf((1 + _LEVEL) / 2, freedom)
    rows = [
        Interval(
            term=names[column],
            estimate=estimate,
            se=se,
            low=estimate - reach * se,
            high=estimate + reach * se,
            p_value=2 * stats.t.sf(abs(estimate / se), freedom),
        )
        for column, estimate, se in zip(basis.kept[usable], estimates[usable], ses[usable], strict=True)
    ]
    absent = [names[column] for column in np.setdiff1d(fitted.kept, basis.kept[usable])]
    caveat = statement("holdout.terms", terms=listing(absent)) if absent else None
    return {"errors": errors, "coefficients": rows, "caveat": caveat}


def _covariance(columns: Floats, residuals: Floats, held: Sample, errors: str) -> tuple[Floats, float]:
    """A sandwich covariance from statsmodels, and the degrees of freedom of its t statistics."""
    regression = OLS(residuals, columns, hasconst=False)
    if errors == "robust":
        return regression.fit(cov_type="HC3").cov_params(), len(columns) - columns.shape[1]
    if errors == "clustered":
        groups = _codes(held.group)
        try:
            return regression.fit(cov_type="cluster-crv3", cov_kwds={"groups": groups}).cov_params(), groups.max()
        except (np.linalg.LinAlgError, ValueError):
            raise Failure("too-few-rows") from None
    times = _codes(held.time)
    count = int(times.max()) + 1
    if count < 2 * _FEWEST_CLUSTERS:
        raise Failure("too-few-rows")
    # A long window with few degrees of freedom keeps Newey-West intervals near their level.
    window = round(1.3 * count**0.5)
    options = {"time": times, "maxlags": window, "use_correction": "cluster"}
    return regression.fit(cov_type="hac-groupsum", cov_kwds=options).cov_params(), 1.5 * count / (window + 1)


def _estimable(conditioned: Conditioned, basis: Basis, wanted: Ints) -> Flags:
    """Of the kept columns, those whose coefficient means the same whichever aliased column is dropped."""
    dropped = np.setdiff1d(wanted, basis.kept)
    triangle, scaling = conditioned.triangle, conditioned.scaling
    directions = np.zeros((len(triangle), len(dropped)))
    directions[basis.kept] = -np.linalg.lstsq(triangle[:, basis.kept], triangle[:, dropped])[0]
    directions[dropped, np.arange(len(dropped))] = 1
    moved = np.abs(scaling.to_raw() @ directions) * scaling.spread[:, None]
    return np.asarray((moved[basis.kept] < 1e-6).all(axis=1))
