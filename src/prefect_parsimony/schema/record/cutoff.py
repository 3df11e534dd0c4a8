"""What a record says of the decision that `costs` make of a probability."""

from typing import Literal

from prefect_parsimony.schema.record.basics import Part, Statement


class AtCutoff(Part):
    """What comes of flagging the rows whose probability is above `cutoff`."""

    cutoff: float
    flagged: float
    """The share of all rows."""
    sensitivity: float | None
    specificity: float | None
    precision: float | None
    """Each is absent where it is a share of no rows."""
    cost: float
    """Per row, or per trial."""


class Cutoff(Part):
    value: float
    """It follows from the costs alone, so no row took part in choosing it."""
    false_positive: float
    false_negative: float
    basis: Literal["holdout", "nested", "none"]
    """The rows behind the figures: the holdout, or else the outer folds of the nested estimate."""
    caveat: Statement | None = None
    """Why there are no figures."""
    rows: int = 0
    chosen: AtCutoff | None = None
    others: list[AtCutoff] = []
    """From the lowest cut-off to the highest, with `value` and one half among them."""
    cost_of_none: float | None = None
    cost_of_all: float | None = None
    """Of flagging no row, and every row."""
