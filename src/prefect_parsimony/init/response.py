"""The families that suit a response, from its values."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy

from prefect_parsimony.data.detectors.evidence import Evidence
from prefect_parsimony.data.reading.cells import spell
from prefect_parsimony.data.reading.table import TypedColumn
from prefect_parsimony.init import names
from prefect_parsimony.init.scales import order_of
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.messages import listing

_MOST_CODES = 10
_LARGEST_USUAL_COUNT = 20
_MOST_DISPERSION = 100  # of counts. An amount's variance is its mean times the size of a payment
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
        return self.plain_family not in ("binomial", "multinomial", "cox")


def is_whole(values: pd.Series) -> bool:
    return values.dtype.kind == "f" and not (values[np.isfinite(values)] % 1).any()


def check_response(name: str, column: TypedColumn) -> None:
    if len(column.strays):
        raise DataError(
            f"{name} holds text among its values ({listing(column.strays)}). Correct those cells, or name the words "
            "that stand for a gap with --missing."
        )
    if (count := column.values.replace([np.inf, -np.inf], np.nan).nunique()) < 2:
        raise DataError(f"{name} has {'one value' if count else 'no values'}, so there is nothing to model.")
    if column.kind == "date":
        raise DataError(f"{name} holds {count:,} dates. A response is a number or a label.")


def as_classes(name: str, column: TypedColumn) -> ResponseGuess:
    if (known := _known(column)).nunique() == 2:
        return ResponseGuess(("binomial",), "binomial", "has two values", _event(column, known))
    return _classes(name, known)


def guess_response(name: str, column: TypedColumn) -> ResponseGuess:
    known = _known(column)
    if column.kind == "label" or known.nunique() == 2:
        return as_classes(name, column)
    is_tally = is_whole(known) and 0 <= known.min() <= 1
    if is_tally and _is_bounded(known):
        if known.nunique() == 3 and may_be_classes(known):
            return _classes(name, known)
        return _doubting(ResponseGuess(("gaussian",), "gaussian", f"holds {known.nunique()} codes, taken for a score"))
    guess = _number(known, is_tally)
    if 0 <= known.min() <= known.max() <= 1:
        return _share(known, guess)
    return _doubting(guess) if names.is_class(name) and may_be_classes(known) else guess


def may_be_classes(known: pd.Series) -> bool:
    sizes = known.value_counts()
    return is_whole(known) and len(sizes) <= _MOST_CODES and bool(sizes.min() >= limits.FEWEST_ROWS_OF_A_CLASS)


def lacks_order(evidence: Evidence) -> bool:
    """Whether the predictors tell the codes apart far better in another order than that of their numbers.

    The best scores for the codes are those of the first canonical correlation (Fisher's optimal scoring).
    """
    codes, sizes, design = evidence.response.codes, evidence.response.sizes, evidence.design
    if not design.size or len(sizes) < 3:
        return False
    basis = scipy.linalg.orth(design)
    _, correlations, directions = np.linalg.svd(basis.T @ np.eye(len(sizes))[codes] / np.sqrt(sizes))
    scores, ranks = (directions[0] / np.sqrt(sizes))[codes], (np.cumsum(sizes) - sizes / 2)[codes]
    in_order = np.square(basis.T @ (ranks - ranks.mean())).sum() / np.square(ranks - ranks.mean()).sum()
    gain = len(codes) * (correlations[0] ** 2 - in_order)
    by_chance = (np.sqrt(basis.shape[1]) + np.sqrt(len(sizes)) + 2) ** 2
    return bool(gain > by_chance and abs(scipy.stats.spearmanr(scores, ranks)[0]) < 0.75)


def _known(column: TypedColumn) -> pd.Series:
    return column.values[np.isfinite(column.values)] if column.kind == "number" else column.values.dropna()


def _doubting(guess: ResponseGuess) -> ResponseGuess:
    return replace(guess, reason=f"{guess.reason}. If its numbers name classes, pass --classes", is_doubtful=True)


def _number(known: pd.Series, is_tally: bool) -> ResponseGuess:
    if is_tally and known.skew() > 0 and known[known > 0].median() <= _LARGEST_USUAL_COUNT:
        return _counts(known)
    if known.min() > 0 and known.skew() > 1:
        return ResponseGuess(("gaussian", "lognormal"), "gaussian", "is a positive and skewed measurement")
    if known.min() == 0 and (known == 0).mean() > _MANY_ZEROS and known.skew() > 1:
        return ResponseGuess(("gaussian", "tweedie"), "gaussian", "is a skewed amount with exact zeros")
    return ResponseGuess(("gaussian",), "gaussian", "is a measurement")


def _share(known: pd.Series, number: ResponseGuess) -> ResponseGuess:
    """The families of a plain number still compete, since a measurement may lie there too."""
    if 0 < known.min() <= known.max() < 1:
        return replace(number, families=("beta", *number.families), reason="lies between 0 and 1, as a share does")
    return replace(number, families=("quasi_binomial", *number.families), reason="is a share with exact zeros or ones")


def with_exposure(name: str, column: TypedColumn, exposure: pd.Series) -> ResponseGuess:
    if column.kind != "number" or column.values.min() < 0:
        raise DataError(f"`init` takes an exposure for counts and amounts, and {name} is not a number from zero up.")
    usable = np.isfinite(column.values) & np.isfinite(exposure) & (exposure > 0)
    known, exposure = column.values[usable], exposure[usable]
    expected = exposure * known.sum() / exposure.sum()
    is_small = known[known > 0].median() <= _LARGEST_USUAL_COUNT
    if is_whole(known) and (is_small or ((known - expected) ** 2).sum() <= _MOST_DISPERSION * known.sum()):
        return _counts(known, exposure)
    return ResponseGuess(("tweedie" if known.min() == 0 else "gamma",), "poisson", "is an amount")


def _event(column: TypedColumn, known: pd.Series) -> str | None:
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
