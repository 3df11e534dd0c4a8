"""The families that suit a response, from its own values and its name."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from prefect_parsimony.errors import DataError
from prefect_parsimony.reading.columns import Column
from prefect_parsimony.record.messages import listing
from prefect_parsimony.starter.roles import could_be_counts, words_of

_AMOUNT = re.compile(r"price|cost|amount|spen[dt]|dollar|euro|usd|revenue|income|salary|wage|paid|balance|金额|价|费")
_MOST_CLASSES = 10
_LARGEST_USUAL_COUNT = 20


@dataclass(frozen=True)
class ResponseGuess:
    families: tuple[str, ...]
    """Of the searched models."""
    plain_family: str
    """Of the penalised models and the trees."""
    reason: str
    event: str | None = None
    is_count: bool = False
    is_doubtful: bool = False


def guess_response(name: str, column: Column, has_exposure: bool) -> ResponseGuess:
    known = column.values.dropna()
    distinct = list(known.unique())
    if len(column.strays):
        raise DataError(f"{name} holds text among its values ({listing(column.strays)}). Correct those cells.")
    if len(distinct) < 2:
        raise DataError(f"{name} has {'one value' if distinct else 'no values'}, so there is nothing to model.")
    if has_exposure:
        if not could_be_counts(column):
            raise DataError(
                f"`init` takes an exposure for counts, and {name} does not hold whole numbers from zero up."
            )
        return _counts(known)
    if len(distinct) == 2 and column.kind != "date":
        return ResponseGuess(("binomial",), "binomial", "has two values", _event(column, known))
    if column.kind != "number":
        raise DataError(f"{name} holds {len(distinct):,} {column.kind}s. A response is a number, or one of two labels.")
    known = known[np.isfinite(known)]
    if could_be_counts(column) and known.min() <= 1 and not _AMOUNT.search(words_of(name)):
        if _is_bounded(known):
            reason = (
                f"holds {len(distinct)} codes, not counts. They are modelled as a score. If they name classes without "
                "an order, that is meaningless: model one class against the rest instead"
            )
            return ResponseGuess(("gaussian",), "gaussian", reason, is_doubtful=True)
        if known.skew() > 0 and known[known > 0].median() <= _LARGEST_USUAL_COUNT:
            return _counts(known)
    if known.min() > 0 and known.skew() > 1:
        return ResponseGuess(("gaussian", "lognormal"), "gaussian", "is a positive and skewed measurement")
    return ResponseGuess(("gaussian",), "gaussian", "is a measurement")


def _event(column: Column, known: pd.Series) -> str | None:
    """None where the spec's default finds it."""
    distinct = set(known.unique())
    if distinct == {0, 1} or any(str(value).lower() in ("yes", "true") for value in distinct):
        return None
    return f"{known.max():g}" if column.kind == "number" else str(known.value_counts().idxmin())


def _counts(known: pd.Series) -> ResponseGuess:
    """The negative binomial has the Poisson as its limit, so it is safe wherever the counts may be overdispersed."""
    family = "negative_binomial" if known.var() > 1.2 * known.mean() else "poisson"
    return ResponseGuess((family,), "poisson", "holds counts", is_count=True)


def _is_bounded(known: pd.Series) -> bool:
    """Whether the values stop at a ceiling, where counts with their mean would have gone on in several rows."""
    if known.max() > _MOST_CLASSES:
        return False
    above = len(known) * stats.poisson.sf(known.max() - known.min(), known.mean() - known.min())
    return bool(above > 4)
