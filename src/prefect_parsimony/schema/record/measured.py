"""One measure of a model on rows that it had not seen, as the holdout and `evaluate` give it."""

from prefect_parsimony.schema.record.basics import Part


class Measured(Part):
    name: str
    estimate: float
    low: float | None = None
    high: float | None = None
    """A 95% interval. There is none where the rows show no spread, or hold too few groups."""
    constant: float | None = None
    """Absent for a measure that means nothing for a constant."""
    benchmarks: dict[str, float] = {}
    """By name, on the same rows."""
