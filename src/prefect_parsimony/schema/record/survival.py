"""What a record says of a model of censored times."""

from prefect_parsimony.schema.record.basics import Part


class RiskBin(Part):
    """Rows of similar predicted risk."""

    rows: int
    predicted: float
    observed: float
    """By Kaplan and Meier's estimate."""


class AtTime(Part):
    """How good the risks by one time are."""

    time: float
    followed: int
    """The rows that were still at risk then."""
    predicted: float
    observed: float
    brier: float
    """With inverse probability of censoring weights."""
    constant_brier: float
    """That of one Kaplan-Meier curve for all rows."""
    calibration: list[RiskBin]


class Survival(Part):
    events: int
    concordance: float | None
    """Harrell's, of the risks by the last time. None if no two rows can be compared."""
    times: list[AtTime]
    """Those of `risk_at` that the follow-up of these rows reaches."""


class RiskGroup(Part):
    rows: int
    predicted: list[float]
    """The mean risk by each time, as far as enough of its rows are followed."""
    observed: list[float]


class RiskGroups(Part):
    """Out-of-fold curves beside Kaplan and Meier's, from the rows of the lowest predicted risk to the highest."""

    times: list[float]
    groups: list[RiskGroup]


class HazardTest(Part):
    """Grambsch and Therneau's test of whether an effect changes with time."""

    term: str | None
    """None for all terms together."""
    statistic: float
    freedom: int
    p_value: float
