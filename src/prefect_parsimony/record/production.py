"""What a record says of the run before it, and of the model that stays in force."""

from datetime import datetime
from typing import Literal

from prefect_parsimony.record.basics import Part, Score, Statement
from prefect_parsimony.record.forecast import LastForecast


class Drift(Part):
    column: str
    index: float
    """The population stability index against the previous run's rows."""
    p_value: float
    drifted: bool


class Changes(Part):
    previous_run: str
    data: bool
    previous_rows: int
    spec: list[str] = []
    """The keys that differ."""
    versions: dict[str, tuple[str, str]] = {}
    """Before and after, by package."""
    previous_chosen: str | None = None
    choice: bool


class NewRows(Part):
    """How the previous serving model, as it was stored, scored on rows that it had not seen."""

    rows: int
    basis: Literal["later", "appended", "all"]
    """Rows after its last time; rows after its table's last rows; or all, where new rows cannot be told apart."""
    loss: float | None
    expected: float | None = None
    """What the run that fitted the model said to expect."""
    expected_se: float | None = None
    measure: str | None = None
    """The name of the loss."""
    caveat: Statement | None = None


class PastRun(Part):
    run: str
    started: datetime
    status: Literal["selected", "refused"]
    rows: int
    chosen: str | None = None
    serving: str | None = None
    action: str | None = None
    loss: str | None = None
    cv: Score | None = None
    """Of the chosen model."""


class Incumbent(Part):
    action: Literal["first", "keep", "replace", "hold"]
    """`hold` leaves the model in force exactly as it was stored, because this run's data are suspect."""
    serving: str
    serving_identity: str
    reason: Statement
    pending: str | None = None
    """A model that waits for approval; until then the action is `keep` or `hold`."""
    holds: list[Statement] = []
    """Why the run is held. They name columns and counts, and no cell."""
    gone: dict[str, list[str]] = {}
    """By column, the levels whose absence holds the run."""
    stand_in: Statement | None = None
    """Says why, where the model in force is not the chosen one."""
    previous: str | None = None
    criterion: str | None = None
    criterion_gain: float | None = None
    """The incumbent's criterion minus the pick's, both on this run's rows."""
    cv_gain: Score | None = None
    criterion_margin: float
    se_margin: float
    changes: Changes | None = None
    new_rows: NewRows | None = None
    last_forecast: LastForecast | None = None
    drift: list[Drift] = []
    history: list[PastRun] = []
    """The latest earlier runs, oldest first."""
