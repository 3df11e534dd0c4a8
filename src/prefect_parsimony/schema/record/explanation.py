"""What a record says of the chosen model's effects, and of its errors in the reader's units."""

from typing import Literal

from prefect_parsimony.schema.record.basics import Part
from prefect_parsimony.schema.record.monotone import Monotone
from prefect_parsimony.schema.record.survival import RiskGroups, Survival
from prefect_parsimony.schema.record.trust import Bin, Errors, Interval

Shape = Literal["rises", "falls", "peaks", "dips", "varies"]


class Effect(Part):
    """Partial dependence: the mean prediction when every row is given one value of a predictor.

    It is per unit of exposure, or per trial.
    """

    x: list[float] = []
    """For a number, values from its lowest to its highest."""
    usual: tuple[int, int] | None = None
    """The first and last of them that lie among the middle 95% of the rows. Before format 3, all did."""
    levels: list[str] = []
    """For labels, the commonest ones."""
    shares: list[float]
    """Of the rows, at or nearest to each value."""
    means: list[list[float]]
    """One curve, or one for each class."""
    low: list[list[float]] = []
    high: list[list[float]] = []
    """The ends of a band around each curve, as `Drivers.bands` describes it."""
    leading: int = 0
    """The curve that moves most."""
    shape: Shape = "varies"
    """Of that curve, over the usual values."""
    missing: float | None = None
    """Of that curve, where a number has a gap."""
    other_levels: int = 0
    """Too rare to show."""


class Driver(Part):
    """A column that the model predicts from."""

    column: str
    lagged: bool = False
    """It stands for all the column's earlier values."""
    grouping: bool = False
    """It names the groups of a random term, so it has no effect by label."""
    rise: float
    """Permutation importance: how much the loss rises when the column is shuffled."""
    share: float
    """Of all the columns' rises."""
    effect: Effect | None = None


class Bands(Part):
    """Pointwise, from refits of the chosen model to parts of the rows. They do not allow for its selection."""

    level: float
    refits: int
    unit: str
    """What the parts kept whole: `rows`, `groups` or stretches of `time`."""


class Drivers(Part):
    loss: str
    out_of_fold: bool
    """Measured on rows outside the fit, as a flexible model needs. Otherwise the rises are those that it expects."""
    columns: list[Driver]
    """The most important first."""
    bands: Bands | None = None


class Reference(Part):
    """The level with which a factor's coefficients compare the others."""

    factor: str
    level: str
    rows: int


class Ratios(Part):
    """The exponentials of the coefficients, by term."""

    kind: Literal["odds", "rate", "hazard", "time", "percent"]
    values: dict[str, float]


class PlainIntervals(Part):
    """From the rows of the fit, which is valid only because no other model was tried."""

    errors: Errors | Literal["model"]
    coefficients: list[Interval]


class RunnerUp(Part):
    name: str
    only_chosen: list[str]
    only_runner_up: list[str]
    shared: list[str]


class Misfit(Part):
    """In the response's units. The constant is learned in the same folds."""

    mae: float
    rmse: float
    r2: float | None
    """One minus the squared error over the constant's."""
    constant_mae: float
    constant_rmse: float
    median_relative: float | None = None
    """The median miss as a share of the actual value, where all are positive."""
    last_value_mae: float | None = None
    last_season_mae: float | None = None


class Band(Part):
    """Totals over rows with similar predictions."""

    rows: int
    size: float
    """Their exposure, trials or weight."""
    actual: float
    expected: float
    lift: float
    """Their actual total over what the rate of all rows would give them."""


class Ranking(Part):
    """How well probabilities tell events from the rest."""

    auc: float
    gini: float
    constant_auc: float | None = None
    """One half, or with an exposure the AUC of that alone."""
    brier: float
    constant_brier: float
    wrong: float
    """The share of outcomes that are called wrongly at `cutoff`."""
    constant_wrong: float
    cutoff: float = 0.5
    roc: list[tuple[float, float]]
    """The share of non-events and of events above each cut-off."""


class Classification(Part):
    wrong: float
    constant_wrong: float
    log_loss: float
    constant_log_loss: float
    brier: float
    constant_brier: float
    confusion: list[list[int]]
    """Rows by their actual class, and then by the likeliest."""
    calibration: list[list[Bin]]
    """Per class, its observed share (y) by its probability (x)."""


class Coverage(Part):
    """Of prediction intervals, each tested on rows that took no part in calibrating it."""

    level: float
    rows: int
    share: float
    width: float
    """The median."""


class Cell(Part):
    """For classes, `actual` is the share called rightly, and `predicted` the mean probability of the likeliest."""

    label: str
    rows: int
    actual: float
    predicted: float
    se: float
    """Of their difference."""
    is_off: bool = False
    """The difference is over three standard errors, and over a tenth of a typical miss."""
    error: float
    """The mean absolute error or, for events and classes, the Brier score."""
    auc: float | None = None
    coverage: float | None = None


class Breakdown(Part):
    column: str
    cells: list[Cell]
    fewest_rows: int
    suppressed: int
    """The values that are not shown."""

    @property
    def biased(self) -> dict[str, list[str]]:
        """The values that are predicted `too_low` and `too_high`, the furthest off first."""
        sides: dict[str, list[str]] = {}
        for cell in sorted(self.cells, key=lambda cell: -abs(cell.actual - cell.predicted)):
            if cell.is_off:
                sides.setdefault("too_low" if cell.actual > cell.predicted else "too_high", []).append(cell.label)
        return sides


class Accuracy(Part):
    basis: Literal["nested", "own"]
    """The whole procedure's predictions in the outer folds, or the chosen model's own out-of-fold ones."""
    rows: int
    has_exposure: bool = False
    """The constant is then a constant rate, and predicts more for a row of more exposure."""
    actual: float | None = None
    predicted: float | None = None
    """Like `actual`, a mean per row or per trial."""
    misfit: Misfit | None = None
    ranking: Ranking | None = None
    classification: Classification | None = None
    survival: Survival | None = None
    calibration: list[Bin] = []
    """Observed (y) by predicted (x)."""
    bands: list[Band] = []
    """For counts and events, from the lowest predicted rate to the highest."""
    total: Band | None = None
    coverage: Coverage | None = None
    segments: list[Breakdown] = []


class Explanation(Part):
    drivers: Drivers | None = None
    accuracy: Accuracy | None = None
    flattery: float = 1.0
    """For numbers, how many times as large the misses on new rows are as in the chosen model's own folds."""
    scale: str | None = None
    """What the coefficients add up to: the name of a link, `log_response`, `log_hazard` or `log_time`."""
    ratios: Ratios | None = None
    references: list[Reference] = []
    intervals: PlainIntervals | None = None
    runner_up: RunnerUp | None = None
    monotone: Monotone | None = None
    risk_groups: RiskGroups | None = None


class Quality(Part):
    """The one figure by which a model is introduced, on page one and in the index."""

    measure: str
    """`mae`, `points` of a share, `auc`, `right` for the share of classes, `lift`, `concordance`, or a loss."""
    value: float
