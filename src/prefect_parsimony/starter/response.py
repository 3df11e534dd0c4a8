"""The families that suit a response, from its own values and its name."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from prefect_parsimony.core import limits
from prefect_parsimony.errors import DataError
from prefect_parsimony.reading.cells import spell
from prefect_parsimony.reading.columns import Column
from prefect_parsimony.record.messages import listing
from prefect_parsimony.starter.roles import could_be_counts, words_of
from prefect_parsimony.starter.scales import order_of

_AMOUNT = re.compile(r"price|cost|amount|spen[dt]|dollar|euro|usd|revenue|income|salary|wage|paid|balance|金额|价|费")
_CLASS = re.compile(r"(^|_)(class|category|type|kind|species|label|origin|cluster|segment|stage|status)(_|$)|类别|类型")
_MOST_CODES = 10
_LARGEST_USUAL_COUNT = 20
_MANY_ZEROS = 0.05


@dataclass(frozen=True)
class ResponseGuess:
    families: tuple[str, ...]
    """Of the searched models."""
    plain_family: str
    """Of the penalised models and the trees."""
    reason: str
    event: str | None = None
    order: tuple[str, ...] = ()
    is_count: bool = False
    has_extra_zeros: bool = False
    is_doubtful: bool = False

    @property
    def is_number(self) -> bool:
        return self.plain_family not in ("binomial", "multinomial")


def guess_response(name: str, column: Column, exposure: pd.Series | None, as_classes: bool = False) -> ResponseGuess:
    known = column.values.dropna()
    distinct = list(known.unique())
    if len(column.strays):
        raise DataError(f"{name} holds text among its values ({listing(column.strays)}). Correct those cells.")
    if len(distinct) < 2:
        raise DataError(f"{name} has {'one value' if distinct else 'no values'}, so there is nothing to model.")
    if column.kind == "date":
        raise DataError(f"{name} holds {len(distinct):,} dates. A response is a number or a label.")
    if exposure is not None:
        return _with_exposure(name, column, exposure)
    if len(distinct) == 2:
        return ResponseGuess(("binomial",), "binomial", "has two values", _event(column, known))
    if column.kind == "label" or as_classes:
        return _classes(name, known)
    known, words = known[np.isfinite(known)], words_of(name)
    if could_be_counts(column) and len(distinct) <= _MOST_CODES and _CLASS.search(words):
        return _classes(name, known)
    if could_be_counts(column) and known.min() <= 1 and not _AMOUNT.search(words):
        if _is_bounded(known) and len(distinct) == 3:
            return _classes(name, known)
        if _is_bounded(known):
            reason = f"holds {len(distinct)} codes, which are modelled as a score. If they name classes, pass --classes"
            return ResponseGuess(("gaussian",), "gaussian", reason, is_doubtful=True)
        if known.skew() > 0 and known[known > 0].median() <= _LARGEST_USUAL_COUNT:
            return _counts(known)
    if known.min() > 0 and known.skew() > 1:
        return ResponseGuess(("gaussian", "lognormal"), "gaussian", "is a positive and skewed measurement")
    if known.min() == 0 and (known == 0).mean() > _MANY_ZEROS and known.skew() > 1:
        return ResponseGuess(("gaussian", "tweedie"), "gaussian", "is a skewed amount with exact zeros")
    return ResponseGuess(("gaussian",), "gaussian", "is a measurement")


def _with_exposure(name: str, column: Column, exposure: pd.Series) -> ResponseGuess:
    if column.kind != "number" or column.values.min() < 0:
        raise DataError(f"`init` takes an exposure for counts and amounts, and {name} is not a number from zero up.")
    usable = np.isfinite(column.values) & (exposure > 0) if exposure.dtype.kind == "f" else np.isfinite(column.values)
    known = column.values[usable]
    is_money = _AMOUNT.search(words_of(name)) and known[known > 0].median() > _LARGEST_USUAL_COUNT
    if could_be_counts(column) and not is_money:
        return _counts(known, exposure[usable] if exposure.dtype.kind == "f" else 1.0)
    return ResponseGuess(("tweedie" if known.min() == 0 else "gamma",), "poisson", "is an amount")


def _event(column: Column, known: pd.Series) -> str | None:
    """None where the spec's default finds it."""
    distinct = set(known.unique())
    if distinct == {0, 1} or any(str(value).lower() in ("yes", "true") for value in distinct):
        return None
    return f"{known.max():g}" if column.kind == "number" else str(known.value_counts().idxmin())


def _classes(name: str, known: pd.Series) -> ResponseGuess:
    """With an order, the ordinal model competes with the one that ignores it."""
    if (count := known.nunique()) > limits.CLASSES:
        raise DataError(f"{name} holds {count:,} labels, and a response may have {limits.CLASSES} classes.")
    sizes = known.map(spell).astype(str).str.casefold().value_counts()
    if len(rare := sizes[sizes < (fewest := limits.FEWEST_ROWS_OF_A_CLASS)]):
        raise DataError(
            f"{name} holds {count:,} labels, and {listing(rare.index)} in under {fewest} rows each. "
            "Correct or merge those labels."
        )
    if known.dtype.kind == "f":
        return ResponseGuess(("multinomial", "ordinal"), "multinomial", f"holds the codes of {count} classes")
    labels = known.astype(str).groupby(known.astype(str).str.casefold()).first().tolist()
    if len(labels) == 2:
        return ResponseGuess(("binomial",), "binomial", "has two values", str(known.value_counts().idxmin()))
    if order := order_of(labels):
        return ResponseGuess(("ordinal", "multinomial"), "multinomial", "has ordered classes", order=order)
    reason = f"has {len(labels)} classes. If they have an order, list it under `order` and add `family: ordinal`"
    return ResponseGuess(("multinomial",), "multinomial", reason)


def _counts(known: pd.Series, exposure: pd.Series | float = 1.0) -> ResponseGuess:
    """The negative binomial has the Poisson as its limit, so it is safe wherever the counts may be overdispersed."""
    if known.var() <= 1.2 * known.mean():
        return ResponseGuess(("poisson",), "poisson", "holds counts", is_count=True)
    extra = _has_extra_zeros(known.to_numpy(), np.broadcast_to(exposure, len(known)))
    reason = "holds counts with more zeros than their spread explains" if extra else "holds counts"
    return ResponseGuess(("negative_binomial",), "poisson", reason, is_count=True, has_extra_zeros=extra)


def _has_extra_zeros(counts: np.ndarray, exposure: np.ndarray) -> bool:
    """Whether a part for extra zeros improves the negative binomial without predictors, by BIC."""
    counts, exposure = (each[:: len(each) // 5_000 + 1] for each in (counts, exposure))
    if (counts == 0).mean() < _MANY_ZEROS or not counts.any():
        return False

    def deviance(parameters: np.ndarray) -> float:
        (rate, size), share = np.exp(parameters[:2]), parameters[2]
        own = np.log1p(-share) + scipy.stats.nbinom.logpmf(counts, size, size / (size + rate * exposure))
        return float(-2 * np.where(counts == 0, np.log(share + np.exp(own) + 1e-300), own).sum())

    start = np.log(counts.sum() / exposure.sum())
    plain, inflated = (
        scipy.optimize.minimize(deviance, [start, 0, most / 3], bounds=[(start - 5, start + 5), (-8, 8), (0, most)]).fun
        for most in (0.0, 0.99)
    )
    return bool(plain - inflated > np.log(len(counts)))


def _is_bounded(known: pd.Series) -> bool:
    """Whether the values stop at a ceiling, where counts with their mean would have gone on in several rows."""
    if known.max() > _MOST_CODES:
        return False
    above = len(known) * scipy.stats.poisson.sf(known.max() - known.min(), known.mean() - known.min())
    return bool(above > 4)
