"""The one table of the chosen model's measures: in cross-validation and on the holdout, beside the yardsticks."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean

from prefect_parsimony.reports.digits import amount, fixed, percent
from prefect_parsimony.reports.names import ShortNames
from prefect_parsimony.reports.outline import Outline
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.record import Record

BENCHMARKS = 2
_OF_THE_CUTOFF = ("sensitivity", "specificity", "precision")
"""The table of cut-offs gives these."""
_SHARES = ("relative", "wrong", "wrong_class")
_DECIMALS = dict.fromkeys(("auc", "gini", "ks", "lorenz_gini", "concordance"), 3) | dict.fromkeys(
    ("r2", "calibration_slope", "calibration_intercept", "actual_over_expected", "lift"), 2
)


@dataclass(frozen=True)
class Line:
    name: str
    meaning: str
    tested: list[str]
    """The model and a constant, in cross-validation."""
    held: list[str]
    """On the holdout: the model, its interval, a constant, and each benchmark."""


@dataclass(frozen=True)
class Measures:
    lines: list[Line]
    is_tested: bool
    is_held: bool
    benchmarks: list[str]


def table(record: Record, outline: Outline, t: Wording, label: ShortNames) -> Measures | None:
    tested = _tested(outline)
    held = {each.name: each for each in (record.holdout.measures if record.holdout else [])}
    if record.cutoff and record.cutoff.basis == "holdout":
        held = {name: each for name, each in held.items() if name not in _OF_THE_CUTOFF}
    benchmarks = list(dict.fromkeys(name for each in held.values() for name in each.benchmarks))[:BENCHMARKS]
    ranking = outline.accuracy.ranking if outline.accuracy else None
    lines = []
    for name in {**tested, **held}:
        show, on_holdout = _format(name), [""] * (3 + len(benchmarks))
        if each := held.get(name):
            interval = "" if each.low is None else f"{show(each.low)} … {show(each.high)}"
            on_holdout = [show(each.estimate), interval, show(each.constant)]
            on_holdout += [show(each.benchmarks.get(benchmark)) for benchmark in benchmarks]
        key = "measure.wrong.above" if name == "wrong" else f"measure.{name}.is"
        meaning = t(key, cutoff=percent(ranking.cutoff if ranking else None)) if key in t else ""
        title = t(f"measure.{name}.name") if f"measure.{name}.name" in t else name
        lines.append(Line(title, meaning, [show(value) for value in tested.get(name, (None, None))], on_holdout))
    return Measures(lines, bool(tested), bool(held), list(map(label, benchmarks))) if lines else None


def _tested(outline: Outline) -> dict[str, tuple[float | None, float | None]]:
    found: dict[str, tuple[float | None, float | None]] = {}
    if not (accuracy := outline.accuracy):
        return found
    if misfit := accuracy.misfit:
        found |= {"mae": (misfit.mae, misfit.constant_mae), "rmse": (misfit.rmse, misfit.constant_rmse)}
        found |= {"relative": (misfit.median_relative, None), "r2": (misfit.r2, 0)}
    if ranking := accuracy.ranking:
        auc = outline.constant_auc(ranking)
        found |= {"auc": (ranking.auc, auc), "gini": (ranking.gini, None if auc is None else 2 * auc - 1)}
        found |= {"brier": (ranking.brier, ranking.constant_brier), "wrong": (ranking.wrong, ranking.constant_wrong)}
    if classes := accuracy.classification:
        found["wrong_class"] = classes.wrong, classes.constant_wrong
        found["log_loss"] = classes.log_loss, classes.constant_log_loss
        found["brier"] = classes.brier, classes.constant_brier
    if (survival := accuracy.survival) and survival.times:
        found["concordance"] = survival.concordance, 0.5
        found["brier"] = fmean(at.brier for at in survival.times), fmean(at.constant_brier for at in survival.times)
    return {name: pair for name, pair in found.items() if pair[0] is not None}


def _format(name: str) -> Callable[[float | None], str]:
    def show(value: float | None) -> str:
        if value is None:
            return ""
        if name in _DECIMALS:
            return fixed(value, _DECIMALS[name])
        return percent(value) if name in _SHARES else amount(value)

    return show
