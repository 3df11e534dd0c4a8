"""A maximised likelihood, and what it can be ranked with."""

from typing import NamedTuple

DENSITY, PROBABILITY = "density", "probability"
MIXTURE = "mixture"
"""A probability at zero, and a density above it."""
CENSORED = "censored"
"""A density for an event, and a probability for a censored time."""
PARTIAL = "partial"
"""Cox's, of the order of the events. Its n is their number, and each set of strata makes a basis of its own."""
QUASI = "quasi"
"""A likelihood over `Sample.dispersion`, whose criteria are QAIC and QAICc."""
CAN_SEPARATE = (PROBABILITY, QUASI, MIXTURE, CENSORED, PARTIAL)
"""The kinds that have no maximum where a level has no events."""


class LikelihoodBasis(NamedTuple):
    """Criteria compare only likelihoods of one basis."""

    kind: str
    """A density, a probability, or an engine's own word, as for a quasi-likelihood or a differenced series."""
    rows: int
    """The n of AICc and BIC."""


class Likelihood(NamedTuple):
    loglik: float
    basis: LikelihoodBasis
