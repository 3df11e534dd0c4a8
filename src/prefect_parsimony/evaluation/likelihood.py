"""A maximised likelihood, and what it can be ranked with."""

from typing import NamedTuple

DENSITY, PROBABILITY = "density", "probability"
MIXTURE = "mixture"
"""A probability at zero, and a density above it."""
QUASI = "quasi"
"""A likelihood over `Sample.dispersion`, whose criteria are QAIC and QAICc."""


class LikelihoodBasis(NamedTuple):
    """Criteria compare only likelihoods of one basis."""

    kind: str
    """A density, a probability, or an engine's own word, as for a quasi-likelihood or a differenced series."""
    rows: int
    """The n of AICc and BIC."""


class Likelihood(NamedTuple):
    loglik: float
    basis: LikelihoodBasis
