"""What a record says of the run before it, and of the model that stays in force."""

from datetime import datetime
from typing import Literal, Self

from prefect_parsimony.schema.record.basics import Part, Score, Statement
from prefect_parsimony.schema.record.explanation import Accuracy
from prefect_parsimony.schema.record.forecast import LastForecast
from prefect_parsimony.schema.record.versions import proposal_of

_NOT_REFITTED = {f"incumbent.{outcome}" for outcome in ("failed", "left", "job", "unstorable", "restored")}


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
    version: str | None = None
    """Of the serving model, from format 3 on."""
    action: str | None = None
    loss: str | None = None
    cv: Score | None = None
    """Of the chosen model."""


class Incumbent(Part):
    action: Literal["first", "keep", "replace", "hold"]
    """`hold` leaves the model in force exactly as it was stored, because this run's data are suspect."""
    serving: str | None
    serving_identity: str | None
    """These two are None after a first run that is held."""
    reason: Statement
    pending: str | None = None
    """A model that waits for approval; until then the action is `keep` or `hold`."""
    holds: list[Statement] = []
    """Why the run is held. They name columns and counts, and no cell."""
    gone: dict[str, list[str]] = {}
    """By column, the levels whose absence holds the run."""
    accepted: list[str] = []
    """The columns that seem to give the answer away, and hold no run since a person overrode their hold."""
    stand_in: Statement | None = None
    """Says why, where the model in force is not the chosen one."""
    previous: str | None = None
    serving_version: str | None = None
    pending_version: str | None = None
    previous_version: str | None = None
    """These three are given from format 3 on."""
    accuracy: dict[str, Accuracy] = {}
    """By name, of the models other than the chosen one that this run fitted to serve or to propose."""
    coefficients: dict[str, float] | None = None
    """Of the model in force, where that is not this run's fit of the chosen model."""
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

    @property
    def carries_over(self) -> bool:
        """Whether the model in force is an earlier run's, byte for byte."""
        if self.serving_version:
            return self.serving_version == self.previous_version
        return self.action == "hold" or (self.action == "keep" and self.reason.key in _NOT_REFITTED)

    def in_run(self, run_id: str) -> Self:
        """With the versions that its models have in that run."""
        serving = self.previous_version if self.carries_over else run_id
        pending = proposal_of(run_id) if self.pending else None
        return self.model_copy(update={"serving_version": serving, "pending_version": pending})
