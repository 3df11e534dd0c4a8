"""The candidates and the folds that an expert would start from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ruamel.yaml import YAML

from prefect_parsimony.init import series, survival
from prefect_parsimony.init.found import Survey
from prefect_parsimony.init.predictors import widest
from prefect_parsimony.init.yaml_text import as_json, entry, scalar
from prefect_parsimony.schema.formula.tokens import quote

_MOST_NAMED = 40
_FEWEST_ROWS_FOR_TREES, _FEWEST_ROWS_FOR_ADDITIVE = 50, 300
_MOST_ZERO_TERMS = 6
_MOST_FOR_SUBSETS = 6
_MOST_ROWS_FOR_FOREST = 3_000  # past that it takes half of a run's time, and adds little to boosting
_COLUMNS_OF_A_CURVE = 9
_MANY_ROWS, _MANY_UNITS, _ROWS_FOR_THREE_FOLDS = 5_000, 100, 50_000
_ROWS_TO_CHOOSE = 200_000
_DISCRETE = ("binomial", "poisson", "negative_binomial", "multinomial", "ordinal")
_WITH_CURVES = ("gaussian", "lognormal", "gamma", "binomial", "poisson", "negative_binomial")
# The nearest family that a mixed model has.
_MIXED = {"gaussian": "gaussian", "lognormal": "lognormal", "binomial": "binomial", "poisson": "poisson"}
_MIXED["negative_binomial"] = "poisson"


@dataclass(frozen=True)
class Wishes:
    goal: str = "predict"
    interpretable: bool = False
    monotone: Mapping[str, str] = field(default_factory=dict)
    pretrained: bool = False


def candidates(found: Survey, wishes: Wishes) -> Iterator[str]:
    if found.series:
        yield from map(entry, series.candidates(found.series, wishes.pretrained))
        return
    if "status" in found.roles:
        formula, curves = scalar(_formula(found, found.predictors)), "curves: true" in _searching(found, "gaussian")
        keys = {"explains": wishes.goal == "explain", "averages": _trees_compete(found, wishes)}
        yield from survival.entries(found, formula, curves=curves, **keys)
        return
    if not found.predictors:
        for family in _families(found, wishes):
            yield entry({"formula": _formula(found, []), "family": family})
        yield from _mixed(found)
        return
    lines = list(_entries(found, wishes))
    yield from lines
    if _trees_compete(found, wishes):
        names = [own["name"] for own in YAML(typ="safe", pure=True).load("\n".join(lines)) if "estimator" not in own]
        if "forest" in names:  # few rows leave learned shares noisy, and equal ones often do better
            yield "- {name: average, average: [searched, boosted, forest]}"
        yield f"- {{name: stack, average: [{', '.join(names)}], stacking: true}}"


def _entries(found: Survey, wishes: Wishes) -> Iterator[str]:
    first, *others = _families(found, wishes)
    yield "- name: searched  # a model that can be read, with the terms that earn their place"
    yield f"  formula: &all {scalar(_formula(found, found.predictors))}"
    yield from (f"  {key}" for key in _searching(found, first))
    for family in others:
        yield f"- {{name: {family}, formula: *all, {', '.join(_searching(found, family))}}}"
    if found.guess.has_extra_zeros and _has_criteria(found, first):
        few = len(found.predictors) <= min(_MOST_ZERO_TERMS, found.rows // 50) and not found.crowded
        zero = scalar(f"~ {' + '.join(map(quote, found.predictors)) if few else 1}")
        yield f"- {{name: zero-inflated, formula: *all, family: {first}, zero: {zero}, search: guided}}"
    yield from _mixed(found)
    yield from _challengers(found, wishes)


def folds(found: Survey, wishes: Wishes) -> list[str]:
    """Fewer rows make a shuffle matter more, and make it cheaper."""
    keys = []
    if found.rows >= _FEWEST_ROWS_FOR_TREES and not found.series:
        keys += [f"folds: {count}"] if (count := _fold_count(found)) else []
        keys.append(f"repeats: {1 if found.rows > 1_000 else 2 if found.rows > 400 else 3}")
    if found.rows > _ROWS_TO_CHOOSE and not found.series:  # more hardly change the choice
        keys.append(f"most_rows: {_ROWS_TO_CHOOSE}")
    if found.together:
        keys.append(f"together: {as_json(found.together)}")
    if _chooses_a_distribution(found, wishes):
        return [
            f"cv: {{{', '.join([*keys, 'loss: log_score'])}}}  # the log score judges the spread as well as the mean"
        ]
    if "gaussian" in found.guess.families and {"tweedie", "quasi_binomial"} & set(found.guess.families):
        keys.append("loss: squared_error")
    return [f"cv: {{{', '.join(keys)}}}"] if keys else []


def _fold_count(found: Survey) -> int | None:
    """Fewer as the rows grow. A few groups differ more than rows do, as do stretches of time, and keep the default."""
    if found.units is None:
        return 3 if found.rows >= _ROWS_FOR_THREE_FOLDS else 5
    return 5 if found.units >= _MANY_UNITS and (found.rows >= _MANY_ROWS or "time" not in found.roles) else None


def _trees_compete(found: Survey, wishes: Wishes) -> bool:
    """BIC decides among models that have a likelihood, so under `explain` the others can only be yardsticks."""
    allowed = wishes.goal != "explain" and not wishes.interpretable
    return allowed and bool(found.predictors) and found.rows >= _FEWEST_ROWS_FOR_TREES


def _families(found: Survey, wishes: Wishes) -> tuple[str, ...]:
    """Where a readable model must win, the predictors may explain the counts' extra spread, so the Poisson enters."""
    if found.guess.families == ("negative_binomial",) and not _trees_compete(found, wishes):
        return "negative_binomial", "poisson"
    return found.guess.families


def _chooses_a_distribution(found: Survey, wishes: Wishes) -> bool:
    if found.guess.families != ("negative_binomial",) or "weights" in found.roles:
        return False
    return found.guess.has_extra_zeros or len(_families(found, wishes)) > 1 or bool(_random_terms(found))


def _has_criteria(found: Survey, family: str) -> bool:
    """Weighted events, counts and classes have no likelihood, and so no guided search and no mixed model."""
    return "weights" not in found.roles or family not in _DISCRETE


def _searching(found: Survey, family: str) -> list[str]:
    if not _has_criteria(found, family):
        is_small = len(found.predictors) + len(found.calendar) <= _MOST_FOR_SUBSETS
        return [f"family: {family}", *(["search: subsets"] if is_small else [])]
    has_room = found.width + _COLUMNS_OF_A_CURVE * found.curves <= widest(found.rows)
    curves = ["curves: true"] if family in _WITH_CURVES and has_room else []
    return [f"family: {family}", "search: guided", *curves, "interactions: true"]


def _random_terms(found: Survey) -> list[str]:
    return [*([found.roles["group"]] if found.group_recurs else []), *found.crowded[:2]]


def _mixed(found: Survey) -> Iterator[str]:
    groups, family = _random_terms(found), _MIXED.get(found.guess.families[-1])
    if not (groups and family and _has_criteria(found, family)):
        return
    fixed = [name for name in found.predictors if name not in found.crowded]
    kinds = {"mixed": [f"(1 | {quote(name)})" for name in groups]}
    if found.slope:
        kinds["mixed slopes"] = [f"({quote(found.slope)} | {quote(groups[0])})", *kinds["mixed"][1:]]
    bend = [f"I({quote(found.slope)}^2)"] if found.slope else []  # a mixed model has no smooths
    search: dict[str, object] = {"search": "guided"} if fixed else {}
    if len(fixed) > 1:
        search["interactions"] = True
    for name, terms in kinds.items():
        yield entry({"name": name, "formula": _formula(found, fixed, [*bend, *terms]), "family": family} | search)


def _challengers(found: Survey, wishes: Wishes) -> Iterator[str]:
    benchmark, by_density = ", role: benchmark", _chooses_a_distribution(found, wishes)
    family = "negative_binomial" if by_density else found.guess.plain_family
    shared = f"formula: *all, family: {family}"
    unranked = benchmark if wishes.goal == "explain" else ""
    has_lasso = family in ("gaussian", "binomial") or (family == "poisson" and found.guess.is_count)
    if len(found.predictors) > 1 and has_lasso:
        yield f"- {{name: lasso, {shared}, penalty: lasso{unranked}}}"
    if family == "multinomial":  # classes have no lasso
        yield f"- {{name: ridge, formula: *all, estimator: LogisticRegression{unranked}}}"
    if found.rows < _FEWEST_ROWS_FOR_TREES:
        return
    competes = _trees_compete(found, wishes)
    if is_additive := wishes.interpretable and wishes.goal != "explain" and found.rows >= _FEWEST_ROWS_FOR_ADDITIVE:
        yield f"- {{name: additive, {shared}, trees: additive}}  # a curve for each predictor, and the strongest pairs"
    for trees in ["boosted", "forest"] if found.rows <= _MOST_ROWS_FOR_FOREST and not is_additive else ["boosted"]:
        yield f"- {{name: {trees}, {shared}, trees: {trees}{'' if competes else benchmark}}}"


def _formula(found: Survey, names: list[str], random: list[str] | None = None) -> str:
    """Naming the columns keeps a new one in next month's table from slipping in."""
    is_whole = (
        names == found.predictors
        and "time" not in found.roles
        and not (found.left_out or found.references or found.roots or found.calendar)
    )
    if len(names) > _MOST_NAMED and is_whole:
        terms = ["."]
    else:
        terms = [*(_term(found, name) for name in names), *found.calendar]
    left = "" if "`" in found.response else f"{quote(found.response)} "
    return f"{left}~ {' + '.join([*terms, *(random or [])]) or '1'}"


def _term(found: Survey, name: str) -> str:
    if name in found.roots:
        return f"sqrt(pmax({quote(name)}, 0))"
    reference = found.references.get(name)
    if reference is None or not reference.isprintable() or set(reference) & set('"`$'):
        return quote(name)
    return f'relevel({quote(name)}, "{reference}")'
