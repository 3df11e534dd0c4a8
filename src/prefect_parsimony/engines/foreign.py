"""What a fit that was made elsewhere holds, in this package's terms."""

from collections.abc import Callable
from dataclasses import dataclass, field

import pandas as pd

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.schema.record.basics import Finding


@dataclass(frozen=True)
class Measurement:
    """Of a fit, by this package's conventions."""

    k: float
    loglik: float
    findings: list[Finding] = field(default_factory=list)
    doubts: list[Finding] = field(default_factory=list)
    """Why the criteria would not be valid, were this the best fit."""
    dispersion: float | None = None
    """Of a quasi-likelihood, whose `loglik` is not yet divided by any. The largest fit's serves the whole set."""


@dataclass(frozen=True, eq=False)
class ForeignFit:
    name: str
    response: str
    formula: str
    family: str | None
    link: str | None
    likelihood_kind: str | None
    """None if the fit has no true likelihood."""
    sample: Sample
    design: pd.DataFrame
    """Indexed by the rows' labels."""
    labelled: bool
    measure: Callable[["ForeignFit"], Measurement]
    """Raises `Failure`."""
    other_part: bytes = b""
    """Equal for two fits whose random terms or zero parts are the same."""

    @property
    def kind(self) -> bytes:
        """Equal for fits that differ in nothing but `design`."""
        return f"{self.family} {self.link}".encode() + self.other_part
