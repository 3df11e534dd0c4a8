"""The red lines, judged from what the fits hold and not from what their columns are called."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample, Stamp
from prefect_parsimony.data.targets import Number
from prefect_parsimony.engines.foreign import ForeignFit
from prefect_parsimony.evaluation.likelihood import DENSITY, PROBABILITY, QUASI
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.selection.validation import red_lines


def reference(fits: Sequence[ForeignFit]) -> ForeignFit:
    """The fit that the others are held against: the first whose response is a plain name, if any is."""
    return next((fit for fit in fits if fit.response.isidentifier() or fit.response.isdecimal()), fits[0])


def violations(fits: Sequence[ForeignFit]) -> Iterator[Finding]:
    first = reference(fits)
    if unranked := [fit.name for fit in fits if fit.likelihood_kind is None]:
        yield finding("refusal", "not-likelihood.fit", names=listing(unranked))
    alike = []
    for fit in fits:
        if len(fit.sample) == len(first.sample):
            alike.append(fit)
        else:
            counts = {"rows": len(fit.sample), "expected": len(first.sample)}
            yield finding("refusal", "same-rows.counts", name=fit.name, first=first.name, **counts)
    relations = {fit.name: _relation(first, fit) for fit in alike}
    stamps = [(name, Stamp(str(relation != "rows"), str(relation != "values"))) for name, relation in relations.items()]
    yield from red_lines.stamp_lines(Stamp("True", "True"), stamps)
    candidates = pd.DataFrame(
        {
            "name": fit.name,
            "left": fit.response,
            "left_is": relation if (relation := relations.get(fit.name)) in ("function", "other") else "response",
            "leaks": _leaks(fit),
            "measure": fit.likelihood_kind or "none",
        }
        for fit in fits
    )
    yield from red_lines.candidate_lines(candidates, first.response)
    yield from _other_bases(fits)


def _other_bases(fits: Sequence[ForeignFit]) -> Iterator[Finding]:
    """In a spec, cross-validation would decide between them. Densities beside probabilities have their own red line."""
    bases: dict[object, list[str]] = {}
    for fit in fits:
        if (kind := fit.likelihood_kind) is not None:
            bases.setdefault(fit.family if kind == QUASI else kind, []).append(fit.name)
    if len(bases) > 1 and not {DENSITY, PROBABILITY} <= set(bases):
        first, *others = bases.values()
        yield finding("refusal", "common-support.bases", names=listing(chain(*others)), others=listing(first))


def suspects(fit: ForeignFit) -> list[str]:
    """The predictors that order the rows exactly as the response does."""
    return [str(name) for name, column in fit.design.items() if same_order(column.to_numpy(), fit.sample.y)]


def _leaks(fit: ForeignFit) -> bool:
    """A suspect that is the response, or names it as np.log(y) does. A number is only a column's position."""
    naming = rf"\b{re.escape(fit.response)}\b(?!\.shift)"
    names_it = not fit.response.isdecimal() and any(re.search(naming, name) for name in suspects(fit))
    return names_it or bool(np.ptp(fit.sample.y) and fit.design.eq(fit.sample.y, axis=0).all().any())


def _relation(first: ForeignFit, fit: ForeignFit) -> str:
    """`same`; or what differs: the `rows`, or the response as a `function`, another (`other`) or changed `values`."""
    ours, theirs, design = _as_numbers(first.sample), _as_numbers(fit.sample), fit.design
    # A response that varies this often, and is equal row by row, settles it whatever the rows are labelled.
    if _equal_responses(ours, theirs) and np.count_nonzero(np.diff(ours.y)) > min(20, len(ours) / 2):
        return "same"
    if first.labelled and fit.labelled:
        labels = first.design.index
        if not labels.equals(design.index):
            if not (labels.is_unique and design.index.is_unique and labels.isin(design.index).all()):
                return "rows"
            order = design.index.get_indexer(labels)
            theirs, design = theirs.take(order), design.iloc[order]
        # After an index was reset, a predictor of the same name still shows that the rows differ.
        for name in first.design.columns.drop_duplicates(keep=False).intersection(
            design.columns.drop_duplicates(keep=False)
        ):
            pair = first.design[name].to_numpy(), design[name].to_numpy()
            if name.isidentifier() and not (_equal(*pair) or same_order(*pair)):
                return "rows"
    if _equal_responses(ours, theirs):
        return "same"
    if same_order(theirs.y, ours.y):
        return "function"
    shares_values = len(np.unique(theirs.y)) > 2 and np.isin(theirs.y, ours.y).mean() > 0.5
    if shares_values and not (first.labelled and fit.labelled):
        return "rows"
    return "values" if fit.response == first.response else "other"


def _as_numbers(sample: Sample) -> Sample:
    """Classes that are numbers stand for themselves, so that a fit of classes can be held against one of counts."""
    numbers = pd.to_numeric(pd.Series(sample.target.classes, dtype=object), errors="coerce").to_numpy(dtype=float)
    if not len(numbers) or np.isnan(numbers).any():
        return sample
    return replace(sample, y=numbers[sample.y.astype(int)], target=Number())


def _equal_responses(one: Sample, other: Sample) -> bool:
    return _equal(one.y, other.y) and _equal(one.observed, other.observed)


def _equal(one: np.ndarray, other: np.ndarray) -> bool:
    return bool(np.allclose(one, other, rtol=1e-12, atol=0))


def same_order(x: Floats, y: Floats) -> bool:
    """Whether x ranks the rows exactly as y does, or exactly in reverse. The first rows settle most columns."""
    for rows in (slice(100), slice(None)):
        order = np.argsort(y[rows], kind="stable")
        rises, follows = np.sign(np.diff(y[rows][order])), np.sign(np.diff(x[rows][order]))
        if not (np.array_equal(rises, follows) or np.array_equal(rises, -follows)):
            return False
    return bool(rises.any())
