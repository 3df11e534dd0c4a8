"""The parts of a record as tables, for a paper, a workbook or another program."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Part
from prefect_parsimony.schema.record.choice import Candidate
from prefect_parsimony.schema.record.explanation import Driver
from prefect_parsimony.schema.record.measured import Measured

NamedTables = Iterator[tuple[str, pd.DataFrame]]


def of_the_choice(record: Record) -> NamedTables:
    """What holds whichever model is deployed."""
    yield "candidates", candidates_table(record)
    if record.averaging:
        yield "averaged", table_of(record.averaging.coefficients, ["term", "estimate", "se"])
    shares = {term: share for term, share in record.importance.items() if share is not None}
    yield "importance", pd.DataFrame({"term": list(shares), "weight": list(shares.values())})


def of_the_chosen_model(record: Record) -> NamedTables:
    if model := record.model:
        others = model.parameters | ({} if model.dispersion is None else {"dispersion": model.dispersion})
        yield "parameters", pd.DataFrame({"parameter": list(others), "estimate": list(others.values())})
        yield "smooths", pd.DataFrame({"term": list(model.smooths), "df": list(model.smooths.values())})
        rows = [
            {"group": each.group, "levels": each.levels, "term": each.term, "sd": each.sd}
            | {f"correlation with {term}": value for term, value in each.correlations.items()}
            for each in model.variance_components
        ]
        yield "variance_components", pd.DataFrame(rows)
    if drivers := record.explanation and record.explanation.drivers:
        yield "drivers", table_of(drivers.columns, ["column", "share"])
        yield "effects", pd.DataFrame([row for each in drivers.columns for row in _effect(each, record)])
    if holdout := record.holdout:
        yield "holdout", measures_table(holdout.measures).reset_index()
        yield (
            "holdout_coefficients",
            table_of(holdout.coefficients, ["term", "estimate", "se", "low", "high", "p_value"]),
        )
    if cutoff := record.cutoff:
        table = table_of(cutoff.others, ["cutoff", "flagged", "sensitivity", "specificity", "precision", "cost"])
        yield "cutoffs", table.astype(float).assign(chosen=table["cutoff"] == cutoff.value)


def table_of(parts: Iterable[Part], fields: Sequence[str]) -> pd.DataFrame:
    """A value that is absent is NaN."""
    rows = [[np.nan if (value := getattr(part, name)) is None else value for name in fields] for part in parts]
    return pd.DataFrame(rows, columns=fields)


def candidates_table(record: Record) -> pd.DataFrame:
    """The table of Burnham and Anderson (2002), by the criterion that decided, from the best candidate down."""
    by_bic = record.steps is not None and record.steps.choice.rule == "bic"
    label = record.criterion or "aic"
    field = "bic" if by_bic else label.removeprefix("q")
    table = table_of(record.candidates, ["name", "formula", "k", "loglik", field, "bic_weight" if by_bic else "weight"])
    table.columns = ["model", "formula", "k", "loglik", "criterion", "weight"]
    status = pd.Series(map(_status, record.candidates), dtype="str")
    ranked = table[["criterion", "weight"]].where(status == "ranked")
    table = table.assign(
        **ranked,
        delta=ranked["criterion"] - ranked["criterion"].min(),
        cv=[each.compared.mean if each.compared else np.nan for each in record.candidates],
        cv_se=[each.cv.se if each.cv else np.nan for each in record.candidates],
        family=pd.array([each.estimator or each.family for each in record.candidates], dtype="str"),
        status=status,
        chosen=table["model"] == record.chosen,
    ).sort_values(["delta", "cv"], kind="stable", ignore_index=True)
    table["cumulative_weight"] = table["weight"].cumsum()
    scores = ["k", "loglik", "criterion", "delta", "weight", "cumulative_weight", "cv", "cv_se"]
    name = f"q{field}" if label.startswith("q") else field
    return table[["model", "formula", "family", *scores, "status", "chosen"]].rename(columns={"criterion": name})


def _status(candidate: Candidate) -> str:
    if candidate.status != "failed" and (candidate.role or candidate.apart):
        return candidate.role or "other_likelihood"
    return candidate.status


def measures_table(measures: Sequence[Measured]) -> pd.DataFrame:
    """Indexed by measure, with a column for the constant and for each benchmark."""
    table = table_of(measures, ["name", "estimate", "low", "high", "constant"]).set_index("name").astype(float)
    for name in dict.fromkeys(name for each in measures for name in each.benchmarks):
        header = f"{name} (benchmark)" if name in (*table, "measure", "segment") else name
        table[header] = [each.benchmarks.get(name, np.nan) for each in measures]
    return table.rename_axis("measure")


def _effect(driver: Driver, record: Record) -> Iterator[dict[str, object]]:
    if (effect := driver.effect) is None:
        return
    places = [{"level": level, "value": np.nan} for level in effect.levels] or [
        {"level": None, "value": x} for x in effect.x
    ]
    classes = record.response.classes
    for curve, means in enumerate(effect.means):
        for place, share, mean in zip(places, effect.shares, means, strict=True):
            own = {"class": classes[curve]} if len(effect.means) == len(classes) else {}
            yield {"column": driver.column, **own, **place, "share": share, "prediction": mean}
