"""Made-up records in which every part is filled, so that one render reaches every section of the report."""

import math
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from statistics import NormalDist
from typing import Any

from prefect_parsimony.schema.record import Record

STARTED = datetime(2026, 3, 2, 9, 30, tzinfo=UTC)
RUN = {"id": "20260302T093000.000Z-ab12", "started": STARTED, "versions": {"python": "3.12.3", "numpy": "2.3.1"}}


def said(message: str) -> dict[str, Any]:
    return {"key": "made-up", "message": message}


def pair(mean: float, se: float) -> dict[str, float]:
    return {"mean": mean, "se": se}


def full(label: Callable[[str], str] = str, count: int = 8, warnings: int = 2, **report: str) -> Record:
    """`label` is applied to every text that a user could have written."""
    names = [label(f"degree-{degree}") for degree in range(1, count + 1)]
    terms = [label(term) for term in ("Intercept", "x", "I(x^2)")]
    chosen, leader, x, y = names[1], names[2], label("x"), label("y")
    grid = [step / 10 - 2 for step in range(41)]
    bins = [
        {"rows": 20, "x": at, "y": 1.2 + 0.8 * at - 0.45 * at**2 + math.sin(9 * at) / 5, "sd": 1} for at in grid[::4]
    ]
    coefficients = [
        {"term": term, "estimate": estimate, "standardised": size}
        for term, estimate, size in zip(terms, (1.21, 0.794, -0.452), (None, 0.92, -0.53), strict=True)
    ]
    failed = {"name": label("broken"), "status": "failed", "identity": "f", "formula": label("y ~ id")}
    values = {
        "status": "selected",
        "name": label("quadratic"),
        "run": RUN,
        "verdict": "not_separable",
        "summary": said(f"{chosen} was chosen as the simplest of 2 candidates that the data cannot separate."),
        "chosen": chosen,
        "criterion": "aicc",
        "picks": {"delta": chosen, "one_se": chosen, "paired_se": leader, "bic": chosen},
        "steps": {
            "switch": {"n": 200, "largest_k": 10, "ratio": 20, "threshold": 40},
            "delta": {"best": leader, "best_value": 580.2, "cutoff": 2, "inside": 2},
            "one_se": {"leader": leader, "loss": 1.02, "se": 0.094, "limit": 1.114, "inside": 7},
            "paired_se": {"gap": pair(0, 0), "inside": 1},
            "bic": {"weight": 0.78, "equal_priors": True},
            "choice": {"goal": "predict", "rule": "both_bands", "because": "goal", "criteria_bind": True}
            | {"inside_both": 2, "rivals": 1, "dissent": {"paired_se": leader}},
        },
        "findings": [
            said(f"Warning {number}: 10 of 260 rows were lost, because {x} is missing in them.")
            | {"code": "same-rows", "level": "warning"}
            for number in range(1, warnings + 1)
        ],
        "checks": [
            {"code": code, "state": state}
            for code, state in (("same-rows", "found"), ("separation", "passed"), ("duplicate-id", "not_run"))
        ],
        "rows": {"read": 260, "used": 200, "held_out": 50}
        | {"lost": [{"column": x, "cause": "missing", "count": 10, "first": 10}]},
        "response": {"name": y, "kind": "number", "mean": 0.61},
        "data": {
            "location": label("points.csv"),
            "format": "csv",
            "how": {"encoding": "cp1252"},
            "fingerprint": "a" * 64,
        }
        | {
            "columns": [
                {"name": y, "header": y, "kind": "number", "missing": 0},
                {"name": x, "header": label(" X"), "kind": "number", "missing": 10, "how": {"decimal": ","}},
                {"name": label("zone"), "header": label("zone"), "kind": "label", "missing": 0, "levels": 4},
            ]
        },
        "cv": {"scheme": "time", "folds": 5, "repeats": 1, "seed": 0, "loss": "squared_error"}
        | {"constant": pair(2.21, 0.2), "layout": [_fold(number) for number in range(5)]},
        "candidates": [_candidate(degree, names, label) for degree in range(1, count + 1)]
        + [failed | {"failure": "perfect-fit", "reason": said("It fits every row exactly.")}],
        "search": {"evaluated": count + 1, "candidates": count + 1, "failed": 1, "cross_validated": count}
        | {"screened": True, "kinds": ["subsets", "forward"]},
        "importance": {terms[1]: 1.0, terms[2]: 0.998, label("zone"): 0.31},
        "model": {
            "coefficients": coefficients,
            "dispersion": 1.004,
            "curves": {"predictor": x, "x": grid, "observed": bins}
            | {
                "fitted": [
                    {"name": chosen, "y": [1.2 + 0.8 * at - 0.45 * at**2 for at in grid]},
                    {"name": names[0], "y": [None] + [0.6 + 0.8 * at for at in grid[1:]]},
                ]
            },
            "diagnostics": {
                "residuals": [each | {"y": math.sin(9 * each["x"]) / 5} for each in bins],
                "calibration": [each | {"y": each["x"] + math.sin(9 * each["x"]) / 5} for each in bins],
                "quantiles": [(at, 1.05 * at) for at in (NormalDist().inv_cdf(step / 50) for step in range(1, 50))],
                "influence": [{"row": 17, "cook": 0.08}, {"row": 4, "cook": 0.05}],
                "influence_limit": 0.5,
                "inflation": {terms[1]: 1.02, terms[2]: 1.01},
                "events_per_parameter": 25,
                "takeuchi": 4.2,
            },
        },
        "estimate": pair(1.0712, 0.113)
        | {"outer_folds": 5, "inner_repeats": 1, "constant": pair(2.21, 0.2), "gain": pair(1.14, 0.17)}
        | {"last_value": pair(4.4, 0.5), "beats_constant": True},
        "stability": {"samples": 50, "unit": "time", "chosen_share": 0.82, "models": {chosen: 0.82, leader: 0.18}}
        | {"terms": {terms[1]: 1, terms[2]: 0.96}},
        "budget": {"allowed": 20_000, "spent": 4_400},
        "confidence_set": {"level": 0.9, "unit": "time", "members": [chosen, leader]}
        | {"p_values": {names[0]: 0.001, chosen: 0.6, leader: 1}},
        "averaging": {"weights": {chosen: 0.4, leader: 0.6}, "covered": 0.97, "coefficients": coefficients}
        | {"estimate": pair(1.06, 0.11), "gain": pair(0.011, 0.014), "better": False},
        "holdout": {"rows": 50, "unit": "time", "loss": 1.13, "se": 0.21, "constant": 2.4, "errors": "serial"}
        | {
            "coefficients": [
                {"term": x, "estimate": 0.8123, "se": 0.12, "low": 0.5771, "high": 1.0475, "p_value": 1e-9}
            ]
        },
        "incumbent": _incumbent(names, x),
        "spec": {"name": "quadratic", "response": y, "report": report}
        | {"candidates": [{"name": "degree-$d", "formula": "y ~ poly(x, $d)", "grid": {"d": [1, 2, 3]}}]},
        "spec_fingerprint": "b" * 64,
    }
    return Record.model_validate(values)


def explained(label: Callable[[str], str] = str, **keys: Any) -> Record:
    """`full`, with all that a record of format 1 lacks."""
    record, x, zone = full(label, **keys), label("x"), label("zone")
    curve = {"x": [-2, 0, 1, 2], "shares": [0.2, 0.3, 0.3, 0.2], "means": [[-2.2, 1.2, 1.55, 0.4]], "shape": "peaks"}
    levels = {"levels": [label("north"), label("south")], "shares": [0.7, 0.3], "means": [[0.5, 0.9]]}
    cell = {"label": label("north"), "rows": 140, "actual": 0.9, "predicted": 0.5, "se": 0.1, "error": 0.8}
    misses = {"rows": 20, "model": 0.83, "last_value": 1.7, "last_season": 1.4}
    ahead = [{"time": str(2000 + at), "step": 200 + at, "value": 0.6, "low": -1.5, "high": 2.7} for at in range(3)]
    values = record.model_dump()
    values["explanation"] = {
        "drivers": {"loss": "squared_error", "out_of_fold": False}
        | {
            "columns": [
                {"column": x, "rise": 2.4, "share": 0.8, "effect": curve},
                {"column": zone, "rise": 0.3, "share": 0.1, "effect": levels},
                {"column": label("y"), "lagged": True, "rise": 0.3, "share": 0.1},
            ]
        },
        "accuracy": {"basis": "nested", "rows": 200, "actual": 0.61, "predicted": 0.6}
        | {"misfit": {"mae": 0.8123, "rmse": 1.035, "r2": 0.515, "constant_mae": 1.19, "constant_rmse": 1.487}}
        | {"coverage": {"level": 0.9, "rows": 200, "share": 0.885, "width": 3.4}}
        | {"segments": [{"column": zone, "cells": [cell | {"is_off": True}], "fewest_rows": 10, "suppressed": 3}]},
        "scale": "log_response",
        "ratios": {"kind": "percent", "values": {x: 2.212}},
        "references": [{"factor": zone, "level": label("north"), "rows": 140}],
        "runner_up": {"name": label("degree-3"), "only_chosen": [zone], "only_runner_up": [], "shared": [x]},
    }
    values["model"] |= {"parameters": {"power": 1.52}, "forms": {label("degree-2"): "ETS(A,N,A)"}}
    values["model"]["variance_components"] = [{"group": label("site"), "levels": 18, "term": x, "sd": 5.72}]
    values["cv"] |= {"groups": "known", "steps_ahead": 3}
    values["forecast"] = (
        {"horizon": 3, "season": 4, "level": 0.95, "ahead": ahead, "misses": misses, "coverage": 0.93}
        | {"series": [{"time": str(1800 + at), "step": at, "value": math.sin(at)} for at in range(160, 200)]}
        | {"by_step": dict.fromkeys((1, 2, 3), misses), "by_origin": dict.fromkeys(("1994", "1997"), misses)}
        | {"known_in_advance": [x], "autocorrelation": [0.1, -0.3], "autocorrelation_limit": 0.14}
    )
    points = [point | {"actual": 1.0} for point in ahead]
    values["incumbent"]["last_forecast"] = {"level": 0.95, "points": points, "misses": misses, "coverage": 1.0}
    return Record.model_validate(values)


def refused(**report: str) -> Record:
    finding = said("The candidate logged models log(y), not y.") | {
        "code": "untransformed-response",
        "level": "refusal",
    }
    return Record.model_validate(
        {"status": "refused", "name": "prices", "run": RUN, "verdict": "refused", "summary": said("A red line broke.")}
        | {"findings": [finding], "checks": [{"code": "untransformed-response", "state": "broken"}]}
        | {"rows": {"read": 260, "used": 0}, "response": {"name": "y", "kind": "number"}}
        | {"spec": {"response": "y", "candidates": [{"formula": "log(y) ~ x"}], "report": report}}
    )


def _fold(number: int) -> dict[str, Any]:
    start = 100 + 20 * number
    sizes = {"train_rows": start, "test_rows": 20, "train_times": (0, start - 1), "test_times": (start, start + 19)}
    return sizes | {"test_from": str(1800 + start), "test_to": str(1819 + start)}


def _candidate(degree: int, names: list[str], label: Callable[[str], str]) -> dict[str, Any]:
    delta = {1: 48.3, 2: 0.7, 3: 0}.get(degree, 2.1 * (degree - 3))
    gap = delta / 170
    return {
        "name": names[degree - 1],
        "status": "ranked",
        "identity": str(degree),
        "formula": label(f"y ~ poly(x, {degree})"),
        "family": "gaussian",
        "link": "identity",
        "k": degree + 2,
        "loglik": -286.4,
        "aicc": 580.2 + delta,
        "bic": 590 + delta + 3 * degree,
        "delta": delta,
        "weight": math.exp(-delta / 2) / 2.3,
        "bic_weight": {2: 0.78, 3: 0.2, 4: 0.02}.get(degree, 1e-6),
        "cv": pair(1.02 + gap, 0.094 + gap / 9),
        "gap": pair(gap, gap / 1.5),
        "in_delta_band": delta < 2,
        "in_one_se_band": gap < 0.094,
        "padding_of": names[2] if degree == 4 else None,
        "reason": None if degree == 2 else said(f"It is no better than {names[1]}, which is simpler."),
    }


def _incumbent(names: list[str], column: str) -> dict[str, Any]:
    past = [
        {"run": f"run-{month}", "started": STARTED - timedelta(days=30 * (4 - month)), "rows": 160 + 10 * month}
        | {"status": "selected", "chosen": names[2 + month % 2], "serving": names[2], "loss": "squared_error"}
        | {"action": "keep" if month else "first", "cv": pair(1 + month / 30, 0.1)}
        for month in range(3)
    ]
    return {
        "action": "keep",
        "serving": names[2],
        "serving_identity": "3",
        "reason": said("The pick does not beat it by the margins."),
        "pending": names[1],
        "previous": names[2],
        "criterion": "aicc",
        "criterion_gain": -0.7,
        "cv_gain": pair(-0.0041, 0.0027),
        "criterion_margin": 4,
        "se_margin": 1,
        "changes": {"previous_run": "run-2", "data": True, "previous_rows": 180, "spec": ["cv.folds"]}
        | {"versions": {"numpy": ("2.2.0", "2.3.1")}, "previous_chosen": names[2], "choice": True},
        "new_rows": {"rows": 20, "basis": "later", "loss": 1.31, "expected": 1.08},
        "drift": [{"column": column, "index": 0.34, "p_value": 0.0002, "drifted": True}],
        "history": [*past, {"run": "run-3", "started": STARTED - timedelta(days=30), "status": "refused", "rows": 0}],
    }
