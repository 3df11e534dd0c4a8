"""The `costs` section, which turns the probability of an event into a decision."""

from pydantic import Field

from prefect_parsimony.schema.spec.section import Section


class CostsSpec(Section):
    false_positive: float = Field(gt=0, le=1e15)
    """The cost of acting on a row that has no event."""
    false_negative: float = Field(gt=0, le=1e15)
    """The cost of not acting on a row that has the event."""

    @property
    def cutoff(self) -> float:
        """The probability above which acting has the lower expected cost (Elkan, 2001)."""
        return self.false_positive / (self.false_positive + self.false_negative)
