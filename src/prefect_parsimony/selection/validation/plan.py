"""How the validated rows will be scored: the holdout, the folds and the loss."""

import numpy as np

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.protocols import HasFamily
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.losses.log_score import LogScore
from prefect_parsimony.evaluation.losses.registry import loss_named, suitable_losses
from prefect_parsimony.evaluation.resampling.splitting import choose_scheme, make_folds, unit_of
from prefect_parsimony.evaluation.resampling.subsampling import at_most, draw, stretch
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.validation.entries import Entry

FEWEST_ROWS = 3


def set_aside(spec: Spec, sample: Sample) -> tuple[Sample, Sample | None]:
    """The rows that choose, and the holdout. Under the time scheme, `cv.gap` times between them belong to neither."""
    if spec.holdout is None:
        return sample, None
    scheme = choose_scheme(spec.cv, spec.goal, sample)
    if scheme == "column":
        unit = unit_of(make_folds(scheme, spec.cv, sample), sample)
    else:
        unit = "time" if scheme == "time" else "groups" if scheme == "group" else "rows"
    if unit == "time":
        held, barred = stretch(sample, spec.holdout, 1.0), stretch(sample, spec.holdout, 1.0, spec.cv.gap)
    else:
        generator = np.random.default_rng([spec.cv.seed, 1])
        held = barred = draw(sample, unit, spec.holdout, generator, binned=scheme == "stratified")
    if (~barred).sum() < FEWEST_ROWS:
        raise SpecError(f"holdout: {spec.holdout} leaves {(~barred).sum()} rows to choose on. Lower it.")
    kept, rest = sample.take(~barred), sample.take(held)
    return kept, rest if kept.step is None or spec.cv.gap else rest.seen_from(int(kept.step[-1]))


def to_choose_on(spec: Spec, sample: Sample) -> Sample:
    if spec.cv.most_rows and sample.context:
        raise SpecError("cv.most_rows: a forecast needs every step of its series. Leave the key out.")
    return at_most(sample, spec.cv.most_rows or len(sample), np.random.default_rng([spec.cv.seed, 4]))


def choose_loss(spec: Spec, entries: list[Entry], sample: Sample) -> Loss:
    """The spec's, or the first of the engines' defaults that suits the response."""
    suitable = suitable_losses(sample)
    if name := spec.cv.loss:
        if name not in suitable:
            valid = ", ".join(suitable)
            raise SpecError(f"cv.loss: {name} is undefined for the values of {spec.response}. Choose {valid}.")
        if not suitable[name].by_row and spec.cv.scheme == "loo":
            raise SpecError(
                f"cv.loss: {name} needs both outcomes in each fold, which loo cannot give. Choose log_loss."
            )
        return _log_score(entries) if suitable[name].needs == "log_density" else suitable[name]
    wanted = {HasFamily.of(entry.model.engine).default_loss(entry.model) for entry in entries} - {None} or {"log_loss"}
    usual = loss_named(sample.target.default_loss, sample)
    return next((loss for name, loss in suitable.items() if name in wanted), usual)


def check_costs(spec: Spec, sample: Sample) -> None:
    if spec.costs and sample.target.predicts != "probability":
        raise SpecError(
            f"costs: a cut-off needs the probability of one event, and the model of {spec.response} predicts none. "
            "Leave `costs` out, or model a response of two values."
        )


def _log_score(entries: list[Entry]) -> LogScore:
    """An average has a distribution if its parts have."""
    constants: dict[str, Model] = {}
    for entry in entries:
        if constant := HasFamily.of(entry.model.engine).constant(entry.model):
            constants.setdefault(constant.identity, constant)
        elif not entry.spec.own_keys.references():
            raise SpecError(
                f"cv.loss: log_score needs a distribution, and {entry.label} predicts only a mean. Leave that "
                "candidate out, or choose another loss."
            )
    kinds = {model.engine.likelihood_kind(model, weighted=False): model.family for model in constants.values()}
    if len(kinds) > 1:
        raise SpecError(
            f"cv.loss: log_score cannot compare {' with '.join(map(str, kinds.values()))}, since one gives a "
            "probability where another gives a density. Keep one kind, or choose another loss."
        )
    return LogScore(tuple(constants.values()))
