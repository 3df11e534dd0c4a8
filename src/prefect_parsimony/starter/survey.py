"""What `init` finds out about a table."""

import numpy as np
import pandas as pd

from prefect_parsimony.reading.columns import Column
from prefect_parsimony.spec.data import DataSpec
from prefect_parsimony.starter import roles, timing
from prefect_parsimony.starter.forecast import plan_forecast
from prefect_parsimony.starter.found import Survey
from prefect_parsimony.starter.predictors import MOST_LEVELS, take_predictors
from prefect_parsimony.starter.response import guess_response
from prefect_parsimony.starter.table import read


def survey(
    data: str,
    response: str,
    options: DataSpec,
    given: dict[str, str],
    horizon: int | None = None,
    classes: bool = False,
) -> Survey:
    """`given` has the columns that the user named, by role."""
    table = read(data, response, options, given)
    outcome, columns, known = table.outcome, dict(table.columns), table.outcome.values.notna()
    exposure = columns[table.given["exposure"]].values if "exposure" in given else None
    guess = guess_response(table.response, outcome, exposure, classes)
    found = Survey(table.response, guess, int(known.sum()), dict(table.given), left_out=dict(table.unusable))
    for name, column in table.columns.items():
        if roles.is_code(name, column) and name not in table.given.values():
            columns[name] = table.as_labels(name)
            found.codes.append(name)
    if horizon:
        plan_forecast(found, columns, outcome, horizon)
        return found
    _assign_roles(found, columns, outcome)
    take_predictors(found, columns, known)
    _look_at_structure(found, {name: column.values[known] for name, column in columns.items()})
    return found


def _look_at_structure(found: Survey, values: dict[str, pd.Series]) -> None:
    group, time = found.roles.get("group"), found.roles.get("time")
    for name in found.predictors:
        own = values[name]
        if own.dtype.kind == "f":
            varies = group and roles.is_occasion(name) and own.groupby(values[group]).nunique().median() >= 3
            found.slope = found.slope or (name if varies else None)
            if roles.may_be_code(name, own):
                found.doubtful_codes.append(name)
        elif own.dtype.kind == "O":
            sizes = own.value_counts().loc[lambda sizes: sizes > 0]
            if len(sizes) > MOST_LEVELS:
                found.crowded.append(name)
            kept = sizes[sizes >= (found.rare_labels or 0)]
            first = kept[min(kept.index)] if len(kept) > 2 and "by" not in found.roles else np.inf
            if first < min(30, sizes.max() / 5):
                found.references[name] = str(sizes.idxmax())
    if time in found.predictors:
        found.calendar = timing.calendar_terms(str(time), values[str(time)])


def _assign_roles(found: Survey, columns: dict[str, Column], outcome: Column) -> None:
    counts = found.guess.plain_family != "multinomial" and (
        roles.could_be_counts(outcome) or "tweedie" in found.guess.families
    )
    for name, column in columns.items():
        if name in found.roles.values() or not (guess := roles.guess_role(name, column, counts)):
            continue
        if not guess.is_plain:
            if guess.role != "exposure" or found.guess.is_count:
                found.hints.setdefault(guess.role, name)
        elif found.roles.setdefault(guess.role, name) != name and guess.role in ("id", "group"):
            found.left_out[name] = "it names rows or subjects, and says nothing of new ones"
    found.hints = {role: name for role, name in found.hints.items() if role not in found.roles}
    if "exposure" in found.roles:
        found.guess = guess_response(found.response, outcome, columns[found.roles["exposure"]].values)
