"""What `init` has found out about a table."""

from dataclasses import dataclass, field

from prefect_parsimony.init.response import ResponseGuess
from prefect_parsimony.init.series import SeriesPlan


@dataclass
class Survey:
    response: str
    guess: ResponseGuess
    rows: int
    """Those with a response."""
    roles: dict[str, str] = field(default_factory=dict)
    """The `id`, `group`, `time`, `exposure`, `weights`, `status` and `by` columns, as given or as they plainly are."""
    hints: dict[str, str] = field(default_factory=dict)
    """Columns that may have such a role, and are predictors for now."""
    predictors: list[str] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list)
    """Those of them that are amounts."""
    codes: list[str] = field(default_factory=list)
    """Numbers that are labels."""
    dates: list[str] = field(default_factory=list)
    """Dates that a run would take for numbers or labels."""
    doubtful_codes: list[str] = field(default_factory=list)
    """Predictors that count 0, 1, 2 or 1, 2, 3 and little further, and are numbers for now."""
    missing: list[str] = field(default_factory=list)
    """Words that stand for a missing number."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Why each other column cannot be a predictor."""
    giveaways: list[str] = field(default_factory=list)
    """Those of them that give the answer away."""
    together: list[str] = field(default_factory=list)
    """Predictors that tell recurring units apart, where no key does."""
    nested: list[str] = field(default_factory=list)
    """Factors each of whose levels lies within one group."""
    sentinels: dict[str, str] = field(default_factory=dict)
    """By column, a number such as -999 that may stand for a gap."""
    width: int = 1
    """At most this many columns has a design of all the predictors."""
    curves: int = 0
    """The predictors that could be curves."""
    rare_labels: int | None = None
    max_dropped: float | None = None
    references: dict[str, str] = field(default_factory=dict)
    """For factors whose first level is rare, the commonest."""
    roots: list[str] = field(default_factory=list)
    """Long-tailed predictors whose square roots follow the response clearly better than they do."""
    crowded: list[str] = field(default_factory=list)
    """Factors with so many levels that a random term suits them."""
    units: int | None = None
    """How many times or groups the folds must keep whole, if any."""
    group_recurs: bool = False
    """Enough of the groups have several rows for a random term."""
    slope: str | None = None
    """A predictor along which each group's rows follow one another."""
    calendar: list[str] = field(default_factory=list)
    """Terms for the cycles of the dates."""
    events: int = 0
    risk_at: tuple[float, ...] = ()
    follow_ups: list[tuple[str, str]] = field(default_factory=list)
    """Without a status, the pairs of columns that may be a censored time and its status."""
    series: SeriesPlan | None = None
    date_format: str | None = None
    season: int | None = None
    hierarchy: list[str] = field(default_factory=list)
