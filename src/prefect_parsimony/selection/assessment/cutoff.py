"""The cut-off that the costs imply, and what it does on rows that took no part in the choice."""

from dataclasses import replace
from typing import Literal

import numpy as np

from prefect_parsimony.evaluation import figures
from prefect_parsimony.evaluation.resampling.splitting import unit_of
from prefect_parsimony.evaluation.statistics import of_decisions
from prefect_parsimony.evaluation.tested import Judged
from prefect_parsimony.schema.messages import finding, statement
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.cutoff import AtCutoff, Cutoff
from prefect_parsimony.selection.study import Study

_ODDS_RATIOS = (1 / 8, 1 / 4, 1 / 2, 2 / 3, 3 / 2, 2, 4, 8)  # of the other cut-offs to the chosen one
_MARGINS = 1.5  # about three standard errors, since the cheapest of several cut-offs is tested
_NOTABLE_SAVING = 0.1


def cutoff_of(study: Study, held: Judged | None, nested: Judged | None) -> tuple[Cutoff | None, list[Finding]]:
    """`held` are the predictions for the holdout, and `nested` those of the outer folds."""
    if (costs := study.spec.costs) is None:
        return None, []
    basis: Literal["holdout", "nested", "none"] = "holdout" if held else "nested" if nested else "none"
    cutoff = Cutoff(value=costs.cutoff, basis=basis, **dict(costs))
    if (judged := held or nested) is None:
        return cutoff.model_copy(update={"caveat": statement("cutoff.untested")}), []
    judged, odds = replace(judged, costs=costs), costs.false_positive / costs.false_negative
    rounder = {_rounded(odds * factor / (1 + odds * factor)) for factor in _ODDS_RATIOS} - {_rounded(costs.cutoff)}
    others = [_at(judged, value) for value in sorted({*rounder, costs.cutoff, 0.5})]
    found = {
        "rows": len(judged.rows),
        "chosen": _at(judged, costs.cutoff),
        "others": others,
        "cost_of_none": _at(judged, 1.0).cost,
        "cost_of_all": _at(judged, -1.0).cost,
    }
    cutoff = cutoff.model_copy(update=found)
    return cutoff, _cheaper_elsewhere(judged, cutoff, unit_of(study.folds, study.sample))


def _rounded(probability: float) -> float:
    """To two significant digits of its distance from the nearer end."""
    return float(f"{probability:.2g}") if probability <= 0.5 else round(1 - float(f"{1 - probability:.2g}"), 15)


@np.errstate(all="ignore")
def _at(judged: Judged, value: float) -> AtCutoff:
    flagged = judged.predicted > value
    found = {
        name: each.value if np.isfinite(each.value) else None for name, each in of_decisions(judged, flagged).items()
    }
    return AtCutoff.model_validate({"cutoff": value, "flagged": judged.mean(flagged), **found})


@np.errstate(all="ignore")
def _cheaper_elsewhere(judged: Judged, cutoff: Cutoff, unit: str) -> list[Finding]:
    """The cut-off is the best one only if the probabilities near it are right."""
    best = min(cutoff.others, key=lambda each: each.cost)
    own, other = (of_decisions(judged, judged.predicted > value)["cost"] for value in (cutoff.value, best.cutoff))
    assert own.influence is not None and other.influence is not None
    margins = [
        figures.margin(figures.cluster_influences(own.influence - other.influence, clusters, judged.rows.prior_weights))
        for clusters in figures.clusterings(judged.rows, unit)
    ]
    if margins and own.value - other.value > max(_MARGINS * max(margins), _NOTABLE_SAVING * own.value):
        facts = {"cutoff": cutoff.value, "cost": own.value, "other": best.cutoff, "lower": other.value}
        return [finding("warning", "miscalibrated.cutoff", **facts)]
    return []
