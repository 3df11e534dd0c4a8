"""What `init` finds out about a table."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from prefect_parsimony.data.reading.table import TypedColumn
from prefect_parsimony.init import keys, names, panel, survival, timing
from prefect_parsimony.init.forecast import plan_forecast
from prefect_parsimony.init.found import Survey
from prefect_parsimony.init.predictors import MOST_LEVELS, take_predictors
from prefect_parsimony.init.response import as_classes, check_response, guess_response, with_exposure
from prefect_parsimony.init.roles import assign_roles
from prefect_parsimony.init.roots import is_better_as_root
from prefect_parsimony.init.table import Reading, read
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.spec.data import DataSpec

_MOST_DATES = 3
_FEWEST_REPEATS = 0.25


def survey(
    data: str | pd.DataFrame,
    response: str,
    options: DataSpec,
    given: dict[str, str],
    horizon: int | None = None,
    classes: bool = False,
    hierarchy: Sequence[str] = (),
) -> Survey:
    """`given` has the columns that the user named, by role."""
    table = read(data, response, options, given, forecasts=bool(horizon))
    table, hierarchy = panel.without_hierarchy(table, hierarchy)
    table = panel.as_sums(table, options.sum_by) if options.sum_by else table
    outcome, columns, known = table.outcome, dict(table.columns), table.outcome.values.notna()
    _check_given(table)
    check_response(table.response, outcome)
    if status := table.given.get("status"):
        guess = survival.as_censored(table.response, outcome, status, columns[status])
    elif "exposure" in given:
        guess = with_exposure(table.response, outcome, columns[table.given["exposure"]].values)
    else:
        guess = as_classes(table.response, outcome) if classes else guess_response(table.response, outcome)
    found = Survey(table.response, guess, int(known.sum()), dict(table.given), left_out=dict(table.unusable))
    found.codes = [name for name, column in columns.items() if _is_padded(column) and name not in table.given.values()]
    columns |= {name: table.as_labels(name) for name in found.codes}
    if horizon:
        plan_forecast(found, columns, outcome, horizon, options.holidays)
        if hierarchy and "by" not in found.roles:
            raise DataError("--hierarchy groups several series. Name the column that tells them apart with --by.")
        found.hierarchy = hierarchy
        return found
    found.follow_ups = [] if status or "exposure" in given else survival.proposal(table.response, outcome, columns)
    assign_roles(found, columns, survival.follow(found, columns, outcome) if status else outcome)
    columns |= {name: table.as_labels(name) for name in found.codes if columns[name].kind != "label"}
    take_predictors(found, columns, known)
    found.numbers = [name for name in found.predictors if columns[name].kind == "number"]
    found.dates = [name for name in table.dates if name in found.predictors and name != found.roles.get("time")]
    _look_at_structure(found, {name: column.values[known] for name, column in columns.items()}, outcome.values[known])
    return found


def _check_given(table: Reading) -> None:
    if table.response in table.unusable and "`" not in table.response:
        raise DataError(f"Several columns are named {table.response}. Give each its own name in the source.")
    for role, name in table.given.items():
        if name not in table.columns:
            raise DataError(f"--{role} cannot be {name}, because {table.unusable[name]}. Rename it.")
        column = table.columns[name]
        if role in ("exposure", "weights") and not (column.kind == "number" and column.values.min() >= 0):
            raise DataError(f"--{role} takes a column of numbers from zero up, and {name} is none.")
        if role != "by" and column.values[table.outcome.values.notna()].nunique() < {"group": 2, "time": 3}.get(
            role, 1
        ):
            raise DataError(f"{name} has too few values to be the {role} column. Leave --{role} out.")


def _is_padded(column: TypedColumn) -> bool:
    return any(found.code == "zero-padded" for found in column.findings)


def _look_at_structure(found: Survey, values: dict[str, pd.Series], y: pd.Series) -> None:
    numbers = [name for name in found.predictors if values[name].dtype.kind == "f"]
    if (group := found.roles.get("group")) and values[group].duplicated().mean() >= _FEWEST_REPEATS:
        found.group_recurs = _varies_within(y, values[group])
        occasions = [name for name in numbers if _is_occasion(name, values[name], values[group])]
        found.slope = max(occasions, key=names.is_occasion, default=None) if found.group_recurs else None
    if whole := [found.roles[role] for role in ("time", "group") if role in found.roles][:1] or found.together:
        found.units = len(pd.DataFrame({name: values[name] for name in whole}).drop_duplicates())
    found.doubtful_codes = [name for name in numbers if keys.may_be_code(values[name]) and not names.is_occasion(name)]
    if y.dtype.kind == "f" or y.nunique() == 2:
        amounts = y if y.dtype.kind == "f" else (y == y.iloc[0]).astype(float)
        found.roots = [
            name for name in numbers if name not in found.roles.values() and is_better_as_root(values[name], amounts)
        ]
    found.sentinels = {name: word for name in numbers if (word := _sentinel(values[name]))}
    for name in (name for name in found.predictors if values[name].dtype.kind == "O"):
        sizes = values[name].value_counts().loc[lambda sizes: sizes > 0]
        if len(sizes) > MOST_LEVELS:
            found.crowded.append(name)
        kept = sizes[sizes >= (found.rare_labels or 0)]
        first = kept[min(kept.index)] if len(kept) > 2 and "by" not in found.roles else np.inf
        if first < min(30, sizes.max() / 5):
            found.references[name] = str(sizes.idxmax())
    dates = [name for name in found.predictors if values[name].dtype.kind == "M" and values[name].nunique() > 1]
    for name in sorted(dates, key=lambda name: name != found.roles.get("time"))[:_MOST_DATES]:
        found.calendar += timing.calendar_terms(name, values[name])


def _varies_within(y: pd.Series, groups: pd.Series) -> bool:
    """A response that hardly ever differs within a group would send the groups' variance towards infinity."""
    later = groups.duplicated() & groups.notna()
    differs = y[later] != y.groupby(groups, observed=True).transform("first")[later]
    return bool(differs.mean() > 0.1 * (1 - np.square(y.value_counts(normalize=True)).sum()))


def _is_occasion(name: str, own: pd.Series, groups: pd.Series) -> bool:
    """Whether it takes several values in a group: on a schedule that the groups share, or under a name that says so."""
    if not names.is_occasion(name) and own.nunique() > 2 * len(own) / groups.nunique():
        return False
    within = own.groupby(groups, observed=True)
    is_schedule = (within.nunique() == within.count()).mean() > 0.9
    return bool(within.nunique().median() >= 3 and (is_schedule or names.is_occasion(name)))


def _sentinel(values: pd.Series) -> str | None:
    """A run of nines at either end, far from every other value."""
    for end in (values.min(), values.max()):
        if not re.fullmatch(r"-9+|9{2,}", word := f"{end:.15g}"):
            continue
        if (rest := values[values != end]).nunique() > 2 and (rest - end).abs().min() > rest.max() - rest.min():
            return word
    return None
