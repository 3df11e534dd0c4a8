"""How a number is spelled as a label, and when two spellings are one label."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable


def spelled(number: float) -> str:
    return repr(float(number) + 0.0).removesuffix(".0")


def folded(label: str) -> str:
    """Equal for labels that differ only in letter case, in spaces around them, or as 1.0 does from 1."""
    return re.sub(r"^(-?[0-9]+)[.,]00?$", r"\1", label.strip().casefold())


def matched(labels: Iterable[str], known: Collection[str], fold: Callable[[str], str] = folded) -> list[str]:
    """Each label as it is known, if it is, or if it is a spelling of just one known label. Any other stays."""
    folds = {label: fold(label) for label in known}
    counts = Counter(folds.values())
    sole = {own: label for label, own in folds.items() if counts[own] == 1}
    return [label if label in folds else sole.get(fold(label), label) for label in labels]
