"""How the validated rows will be scored: the holdout, the folds and the loss."""

import numpy as np

from prefect_parsimony.errors import SpecError
from prefect_parsimony.sample import Sample
from prefect_parsimony.scoring.splitting import choose_scheme, make_folds, unit_of
from prefect_parsimony.scoring.subsampling import draw, stretch
from prefect_parsimony.spec import Spec
from prefect_parsimony.validation.entries import Entry

FEWEST_ROWS = 3


def set_aside(spec: Spec, sample: Sample) -> tuple[Sample, Sample | None]:
    """The rows that choose, and the holdout. Under the time scheme, `cv.gap` times between them belong to neither."""
    if spec.holdout is None:
        return sample, None
    scheme = choose_scheme(spec.cv, spec.goal, sample)
    if scheme == "column":
        unit = unit_of(make_folds(scheme, spec.cv, sample), sample)
    else:
        unit = {"time": "time", "group": "groups"}.get(scheme, "rows")
    if unit == "time":
        held, barred = stretch(sample, spec.holdout, 1.0), stretch(sample, spec.holdout, 1.0, spec.cv.gap)
    else:
        generator = np.random.default_rng([spec.cv.seed, 1])
        held = barred = draw(sample, unit, spec.holdout, generator, binned=scheme == "stratified")
    if (~barred).sum() < FEWEST_ROWS:
        raise SpecError(f"holdout: {spec.holdout} leaves {(~barred).sum()} rows to choose on. Lower it.")
    return sample.take(~barred), sample.take(held)


def choose_loss(spec: Spec, entries: list[Entry], sample: Sample) -> str:
    y = sample.target
    shares = sample.binary or sample.trials is not None
    suits = {"poisson_deviance": bool((y >= 0).all()), "gamma_deviance": bool((y > 0).all())}
    suits |= dict.fromkeys(("log_loss", "brier", "auc"), shares) | {"squared_error": True, "absolute_error": True}
    if loss := spec.cv.loss:
        if not suits[loss]:
            valid = ", ".join(name for name, fits in suits.items() if fits)
            raise SpecError(f"cv.loss: {loss} is undefined for the values of {spec.response}. Choose {valid}.")
        if loss == "auc" and spec.cv.scheme == "loo":
            raise SpecError("cv.loss: auc needs both outcomes in each fold, which loo cannot give. Choose log_loss.")
        return loss
    families = {entry.model.family.name for entry in entries if entry.model.family}
    if families & {"poisson", "negative_binomial"} and suits["poisson_deviance"]:
        return "poisson_deviance"
    return "log_loss" if shares and ("binomial" in families or not families) else "squared_error"
