"""The red lines, judged from what the fits hold and not from what their columns are called."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from prefect_parsimony.comparison.contents import Contents
from prefect_parsimony.record.basics import Finding
from prefect_parsimony.record.messages import finding, listing
from prefect_parsimony.sample import Stamp
from prefect_parsimony.validation import red_lines
from prefect_parsimony.validation.cautions import same_order


def violations(fits: Sequence[Contents]) -> Iterator[Finding]:
    first = fits[0]
    if unranked := [fit.name for fit in fits if fit.family is None]:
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
            "leaks": fit.design.eq(fit.sample.y, axis=0).all().any() and np.ptp(fit.sample.y) > 0,
            "measure": "none" if fit.family is None else "probability" if fit.family.discrete else "density",
        }
        for fit in fits
    )
    yield from red_lines.candidate_lines(candidates, first.response)


def _relation(first: Contents, fit: Contents) -> str:
    """`same`; or what differs: the `rows`, or the response as a `function`, another (`other`) or changed `values`."""
    if first.labelled and fit.labelled and not first.design.index.equals(fit.design.index):
        return "rows"
    # After an index was reset, a predictor of the same name still shows that the rows differ.
    shared = [name for name in fit.design.columns.unique() if first.labelled and fit.labelled and name in first.design]
    plain = [name for name in shared if name.isidentifier() and fit.design[name].ndim == first.design[name].ndim == 1]
    if not all(_equal(*pair) or same_order(*pair) for name in plain for pair in [_columns(first, fit, name)]):
        return "rows"
    if _equal(first.sample.y, fit.sample.y) and _equal(first.sample.target, fit.sample.target):
        return "same"
    if same_order(fit.sample.y, first.sample.y):
        return "function"
    if (
        np.ptp(first.sample.y) > 0
        and len(np.unique(fit.sample.y)) > 2
        and np.isin(fit.sample.y, first.sample.y).mean() > 0.5
    ):
        return "rows" if fit.response == first.response and not (first.labelled and fit.labelled) else "values"
    return "values" if fit.response == first.response else "other"


def _columns(first: Contents, fit: Contents, name: str) -> tuple[np.ndarray, np.ndarray]:
    return first.design[name].to_numpy(), fit.design[name].to_numpy()


def _equal(one: np.ndarray, other: np.ndarray) -> bool:
    return bool(np.allclose(one, other, rtol=1e-12, atol=0))
