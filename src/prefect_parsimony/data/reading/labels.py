"""Columns of labels."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from prefect_parsimony.data.reading.cells import MISSING_WORDS, as_text, normalize, without
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding

_LOOK_MISSING = (*MISSING_WORDS, "none", "nil", "nat", "<na>", "\\n", "?", ".")
_MOST_LEVELS_COMPARED = 10_000
_TRUTH_WORDS = {"true", "false", "yes", "no", "y", "n"}


def read_labels(cells: pd.Series, missing: Iterable[str]) -> pd.Series:
    """A category of str, in order of first appearance."""
    # Among objects, True and 1 would count as one value.
    codes, distinct = pd.factorize(as_text(cells) if cells.dtype == object else cells)
    labels = without(normalize(as_text(pd.Series(distinct)), "NFC"), missing)
    labels = without(_without_zero_decimals(labels), missing)
    labels = _one_case(labels, np.bincount(codes[codes >= 0], minlength=len(labels)))
    merged, levels = pd.factorize(labels)
    values = pd.Categorical.from_codes(np.append(merged, -1)[codes], pd.Index(levels, dtype="str"), validate=False)
    return pd.Series(values, cells.index)


def label_findings(name: str, values: pd.Series, is_private: bool = False) -> Iterator[Finding]:
    levels = pd.Series(values.cat.categories)
    if len(odd := levels[levels.str.lower().isin(_LOOK_MISSING)]):
        count = int(values.isin(odd).sum())
        yield finding("warning", "label-looks-missing", column=name, count=count, labels=listing(odd))
    if len(levels) <= _MOST_LEVELS_COMPARED:
        plain = normalize(levels, "NFKC").str.lower().str.replace(r"\s|\.$", "", regex=True)
        alike = plain[plain.duplicated(keep=False)].sort_values(kind="stable")
        if len(alike) and is_private:
            firsts = pd.Series(np.arange(len(values)) + 1).groupby(values.cat.codes.to_numpy()).first()
            yield finding("warning", "similar-labels.rows", column=name, rows=listing(firsts[alike.index]))
        elif len(alike):
            yield finding("warning", "similar-labels", column=name, labels=listing(map(repr, levels[alike.index])))


def are_truth_values(labels: pd.Series) -> bool:
    return len(labels) < 100 and set(labels.dropna().str.lower()) - set(_LOOK_MISSING) <= _TRUTH_WORDS


def _without_zero_decimals(labels: pd.Series) -> pd.Series:
    """Codes that passed through a float, as they do beside a missing value, are written 1.0."""
    if not labels.dropna().str.fullmatch(rf"-?[0-9]+(?:[.,][0-9]+)?|(?i:{'|'.join(MISSING_WORDS)})").all():
        return labels
    return labels.str.replace(r"[.,]00?$", "", regex=True)


def _one_case(labels: pd.Series, counts: np.ndarray) -> pd.Series:
    """Yes and no take their commonest spelling. True and false are lower case, as stored booleans are."""
    if not are_truth_values(labels):
        return labels
    usual = {"true": "true", "false": "false"}
    for label in pd.Series(counts).groupby(labels, sort=False).sum().sort_values(ascending=False, kind="stable").index:
        usual.setdefault(label.lower(), label)
    return labels.str.lower().map(usual).astype("str")
