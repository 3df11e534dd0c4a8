"""Which columns are not plain predictors. Where the values leave that open, a column stays one and is pointed out."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from prefect_parsimony.data.detectors import Units, find_dependence, gather
from prefect_parsimony.data.detectors.evidence import Evidence, Variable
from prefect_parsimony.data.detectors.giveaways import find_giveaways
from prefect_parsimony.data.reading.table import TypedColumn
from prefect_parsimony.init import keys, names
from prefect_parsimony.init.exposure import find_exposure
from prefect_parsimony.init.found import Survey
from prefect_parsimony.init.response import as_classes, is_whole, lacks_order, may_be_classes, with_exposure

_FEWEST_TIMES = 13
_MOST_ROWS_OF_A_UNIT = 20
_MOST_TESTED = 30  # of the columns that look like keys, each of which costs a fit


def assign_roles(found: Survey, columns: dict[str, TypedColumn], outcome: TypedColumn) -> None:
    """Fills in the roles that the user has not given, the codes, and the columns that must be left out."""
    known = outcome.values.notna()
    values = {name: column.values[known] for name, column in columns.items()}
    table = _Table(found, values, outcome.values[known])
    _find_ids(found, table)
    may_be_codes = found.guess.is_number and "exposure" not in found.roles and may_be_classes(table.y)
    if may_be_codes and lacks_order(table.evidence(classes=True)):
        found.guess = as_classes(found.response, outcome)
    giveaways = [each for each in find_giveaways(table.evidence()) if each.column not in found.roles.values()]
    found.giveaways += [each.column for each in giveaways]
    found.left_out |= {each.column: each.reason for each in giveaways}
    if "exposure" not in found.roles:
        _find_exposure(found, table, outcome)
    units, drifts = find_dependence(table.evidence())
    _find_time(found, table, [each.column for each in drifts])
    _find_keys(found, table, [each for each in units if set(each.columns) <= set(table.free())])
    found.hints = {role: name for role, name in found.hints.items() if role not in found.roles}


class _Table:
    """The rows that have a response, and the columns that have no role so far."""

    def __init__(self, found: Survey, values: dict[str, pd.Series], y: pd.Series) -> None:
        self._found, self.values, self.y = found, values, y
        self.variables = {name: Variable.of(name, own) for name, own in values.items()}
        self._gathered: dict[object, Evidence] = {}

    def free(self) -> list[str]:
        taken = {*self._found.roles.values(), *self._found.left_out}
        return [name for name in self.values if name not in taken]

    def _frame(self) -> pd.DataFrame:
        """With the `by` column, whose effect would otherwise pass for that of units."""
        wanted = [*self.free(), *filter(None, [self._found.roles.get("by")])]
        return pd.DataFrame({name: self.values[name] for name in wanted}, self.y.index)

    def evidence(self, *, classes: bool = False) -> Evidence:
        size = self.values.get(self._found.roles.get("exposure", ""))
        question = (tuple(self.free()), classes or not self._found.guess.is_number, size is None)
        if question not in self._gathered:
            self._gathered = {question: gather(self._frame(), self.y, question[1], size)}
        return self._gathered[question]


def _find_ids(found: Survey, table: _Table) -> None:
    """Those that their own values show come first, since a row counter would stand in for any column in order."""
    free = table.free()
    unique = [each for name in free if len((each := table.variables[name]).distinct) == each.known.sum() > 2]
    numbers = [each for each in unique if each.is_whole and not (each.is_time or names.is_occasion(each.name))]
    counters = [each for each in numbers if len(free) > 1 and keys.is_handed_out(each)]
    for each in (each for each in unique if each in counters or (each.kind == "label" and each.known.all())):
        _take_id(found, each)
    if doubtful := [each for each in numbers if each not in counters and keys.may_be_id(each)][:_MOST_TESTED]:
        evidence = table.evidence()
        for each in doubtful:
            if (names.is_code(each.name) and keys.is_evenly_spread(each)) or not keys.follows_order(
                each.name, evidence
            ):
                _take_id(found, each)
            elif names.is_code(each.name):
                found.hints.setdefault("id", each.name)


def _take_id(found: Survey, column: Variable) -> None:
    if "id" in found.roles:
        found.left_out[column.name] = "it names rows, and says nothing of new ones"
    else:
        found.roles["id"] = column.name


def _find_exposure(found: Survey, table: _Table, outcome: TypedColumn) -> None:
    """A measurement may be proportional to a predictor too, and loses nothing if that stays a predictor."""
    guess = found.guess
    if not guess.is_number or guess.is_doubtful or table.y.min() < 0 or "weights" in found.roles:
        return
    by_name = not (guess.is_count or "tweedie" in guess.families or is_whole(table.y))
    if not (exposure := find_exposure(table.values, table.y, table.evidence(), by_name=by_name)):
        return
    proportional = with_exposure(found.response, outcome, table.values[exposure.name].reindex(outcome.values.index))
    if exposure.is_plain and (proportional.is_count or "tweedie" in guess.families):
        found.roles["exposure"], found.guess = exposure.name, proportional
    elif names.is_exposure(exposure.name):
        found.hints["exposure"] = exposure.name


def _find_time(found: Survey, table: _Table, drifting: list[str]) -> None:
    """A year that many rows share may describe them, as a car's model year does. One that counts them orders them."""
    free = table.free()
    for name in dict.fromkeys([*(name for name in drifting if name in free), *free]):
        column, drifts = table.variables[name], name in drifting
        is_timely = column.kind == "date" or (column.is_whole and (drifts or names.is_calendar(name)))
        if not is_timely or (len(column.distinct) < _FEWEST_TIMES and not drifts):
            continue
        steps, gaps = np.diff(column.values), np.diff(column.distinct)
        is_series = len(column.distinct) == len(column.values) and np.quantile(gaps, 0.75) <= 1.1 * gaps.min()
        in_order = bool((steps >= 0).all() or (steps <= 0).all())
        is_plain = is_series or (column.kind == "date" and (drifts or in_order))
        # Later entrants have fewer events only because they were followed for less long.
        (found.roles if is_plain and "status" not in found.roles else found.hints).setdefault("time", name)


def _find_keys(found: Survey, table: _Table, units: list[Units]) -> None:
    """The best key of small units is the group. Any other that is a number is read as labels."""
    evidence, variables = table.evidence(), table.variables
    shown = [key for each in units if (key := _key_of(each, variables))]
    likely = sorted(_likely_keys(table, evidence, shown), key=lambda each: not names.is_subject(each.name))
    if "group" not in found.roles:
        small = (each.name for each in likely if _suits_a_group(each))
        if group := (shown[0] if units and _key_of(units[0], variables) else None) or next(
            _holding(units, [*shown, *small], variables), None
        ):
            found.roles["group"] = group
        elif units:
            found.together = list(units[0].columns)
    group_name = found.roles.get("group")
    unit = variables[group_name] if group_name else None
    seen = {each.name: each for each in evidence.variables}
    for name in table.free():
        column, is_key = variables[name], name in shown or variables[name] in likely
        if name in found.together or not (column.is_whole or column.kind == "label"):
            continue
        is_nested = unit is not None and keys.is_nested(column, unit)
        is_trait = unit is not None and keys.settles(unit, column)
        if column.kind == "number":
            if not is_key and (column.is_time or names.is_occasion(name) or name not in seen):
                continue
            is_suspect = is_nested or (names.is_code(name) and 3 <= len(column.distinct) <= column.known.sum() / 5)
            is_key = is_key or (is_suspect and not keys.follows_order(name, evidence))
            if is_key and unit and is_trait and len(column.distinct) == len(unit.distinct) and not names.is_code(name):
                continue  # it may as well measure the groups
            if not (is_key or (not is_trait and not found.together and keys.is_scattered(seen[name], evidence))):
                continue
            found.codes.append(name)
        if is_nested:
            found.nested.append(name)
        elif is_key and len(column.distinct) >= keys.FEWEST_UNITS:
            found.hints.setdefault("group", name)


def _key_of(units: Units, variables: dict[str, Variable]) -> str | None:
    """Keys are often given out by region or by treatment, so that the response follows their order after all."""
    first, *rest = units.columns
    return units.key or (first if not rest and variables[first].is_whole and names.is_code(first) else None)


def _holding(units: list[Units], candidates: list[str], variables: dict[str, Variable]) -> Iterator[str]:
    """The keys that part none of the units which were found without one."""
    for name in candidates:
        if not units or keys.lie_within([variables[each] for each in units[0].columns], variables[name]):
            yield name


def _likely_keys(table: _Table, evidence: Evidence, shown: list[str]) -> Iterator[Variable]:
    """Columns that repeat as keys do, although their rows may share nothing else."""
    columns = [table.variables[name] for name in table.free()]
    repeating = [each for each in columns if len(each.distinct) < each.known.sum() and each.known.mean() > 0.95]
    possible = [each for each in repeating if each.kind == "label" or (each.is_whole and not each.is_time)]
    marked = [each for each in possible if each.name not in shown and keys.marks_units(each, repeating[:_MOST_TESTED])]
    for each in marked[:_MOST_TESTED]:
        # Subjects are often numbered by their treatment.
        if each.kind == "label" or names.is_subject(each.name) or not keys.follows_order(each.name, evidence):
            yield each


def _suits_a_group(key: Variable) -> bool:
    """Large sets are a factor's levels, which new rows will have too."""
    is_small = key.known.sum() / len(key.distinct) <= _MOST_ROWS_OF_A_UNIT and len(key.distinct) >= keys.FEWEST_UNITS
    return names.is_subject(key.name) or (is_small and (key.kind == "number" or names.is_code(key.name)))
