"""What a record says of the chosen model, and of how far the choice can be trusted."""

from typing import Literal

from prefect_parsimony.schema.record.basics import Part, Score, Statement
from prefect_parsimony.schema.record.measured import Measured
from prefect_parsimony.schema.record.survival import HazardTest

LEVEL = 0.95
Unit = Literal["rows", "groups", "time"]
Errors = Literal["robust", "clustered", "serial"]


class Coefficient(Part):
    term: str
    estimate: float
    standardised: float | None = None
    """The estimate times the standard deviation of its column, so that terms in different units compare."""
    se: float | None = None
    """For an averaged coefficient, the unconditional standard error, which is approximate."""


class Interval(Part):
    term: str
    estimate: float
    se: float
    low: float
    high: float
    p_value: float


class Bin(Part):
    """A summary of several rows: the mean of `x`, and the mean and standard deviation of `y`."""

    rows: int
    x: float
    y: float
    sd: float


class Curve(Part):
    name: str
    y: list[float | None]


class Curves(Part):
    """Fitted means along the only predictor: per unit of exposure, or per trial."""

    predictor: str
    x: list[float]
    observed: list[Bin]
    fitted: list[Curve]
    """The chosen model first."""


class Influence(Part):
    row: int
    """Its position among the rows read, from 1."""
    cook: float


class Diagnostics(Part):
    residuals: list[Bin] = []
    """Standardised residuals (y) by fitted value (x)."""
    quantiles: list[tuple[float, float]] = []
    """Normal quantiles beside those of the quantile residuals."""
    calibration: list[Bin] = []
    """Observed (y) by predicted (x), out of fold where there are folds."""
    influence: list[Influence] = []
    """The rows with the largest Cook's distance."""
    influence_limit: float | None = None
    inflation: dict[str, float] = {}
    """Variance inflation per term, on the scale of one column."""
    events_per_parameter: float | None = None
    takeuchi: float | None = None
    """Takeuchi's penalty, which is near k when the model is nearly right."""
    hazards: list[HazardTest] = []
    """Of proportional hazards."""


class VarianceComponent(Part):
    """How much one coefficient varies between the groups of a random term, on the scale of the link."""

    group: str
    levels: int
    term: str
    sd: float
    correlations: dict[str, float] = {}
    """With the earlier coefficients of the same random term."""


class ChosenModel(Part):
    """The fit that is stored and predicts. Before format 3, it was one without the rows of any holdout."""

    rows: int | None = None
    """That it was fitted on."""
    right_side: str | None = None
    """Its terms, where a penalty leaves others on these rows than on those of the choice."""
    coefficients: list[Coefficient] = []
    """Its rows include those that chose it, so these have no intervals. None for an estimator."""
    smooths: dict[str, float] = {}
    """Each smooth's effective degrees of freedom. Its coefficients are left out, since singly they mean nothing."""
    dispersion: float | None = None
    parameters: dict[str, float] = {}
    """Its other estimates, such as a Tweedie power or a smoothing weight."""
    variance_components: list[VarianceComponent] = []
    forms: dict[str, str] = {}
    """By candidate, what an automatic search settled on: for the model, or for each part of an average."""
    diagnostics: Diagnostics = Diagnostics()
    curves: Curves | None = None


class Estimate(Score):
    """The loss of the whole procedure, repeated inside outer folds."""

    outer_folds: int
    """A large table may have one. The standard errors then come from blocks of its test rows."""
    inner_repeats: int
    inner_folds: int | None = None
    """Where they are fewer than those of the main run."""
    shuffles: int = 1
    """Of the outer folds. There are several where the first left the comparison with a constant close."""
    constant: Score | None = None
    gain: Score | None = None
    """The constant's loss minus the procedure's, paired."""
    last_value: Score | None = None
    beats_constant: bool
    """The gain is above its standard error."""
    p_value: float | None = None
    """Of the likelihood ratio test of all the searched terms together against a constant, where criteria are valid."""


class Stability(Part):
    samples: int
    unit: Unit
    chosen_share: float
    models: dict[str, float]
    terms: dict[str, float]
    columns: dict[str, float] = {}
    """The share of the choices that use each column in any form. Empty where the half-samples are too few to say."""


class Budget(Part):
    """In fits, as the manual weighs them."""

    allowed: int
    spent: int


class ConfidenceSet(Part):
    level: float
    unit: Unit
    members: list[str]
    p_values: dict[str, float]
    """Of every candidate that took part."""


class Averaging(Part):
    weights: dict[str, float]
    """Rescaled to sum to one."""
    covered: float
    """The Akaike weight that these models held before rescaling."""
    coefficients: list[Coefficient] = []
    """Counting an absent term as zero. None where the models differ in family or link."""
    estimate: Score | None = None
    gain: Score | None = None
    """The single model's nested loss minus the average's, paired."""
    better: bool | None = None


class Holdout(Part):
    rows: int
    unit: Unit
    loss: float | None
    se: float | None = None
    constant: float | None = None
    errors: Errors | None = None
    level: float = LEVEL
    coefficients: list[Interval] = []
    caveat: Statement | None = None
    """Why the loss or the intervals are absent."""
    measures: list[Measured] = []
