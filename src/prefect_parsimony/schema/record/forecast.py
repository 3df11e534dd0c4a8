"""What a record says of a job with a horizon. Unlike any other part, it holds values of the response."""

from prefect_parsimony.schema.record.basics import Part


class Observed(Part):
    time: str
    """A date in ISO form, or a number."""
    step: int
    """The same time on an even scale, for plotting."""
    value: float


class Ahead(Observed):
    """A forecast, whose mean is the `value`."""

    low: float | None = None
    high: float | None = None
    actual: float | None = None
    """Once it is known."""


class Misses(Part):
    """Mean absolute errors of the model and of the two baselines, on the same rows."""

    rows: int
    model: float
    last_value: float
    last_season: float | None = None


class Forecast(Part):
    horizon: int
    season: int
    """In steps; 1 if there is none."""
    level: float
    series: list[Observed]
    """The latest times."""
    groups: int | None = None
    """With several series, their number. `series` and `ahead` are then their sums, without intervals."""
    ahead: list[Ahead] = []
    """Empty where the model needs future values of predictors."""
    known_in_advance: list[str] = []
    """The predictors whose actual values the tested forecasts were given."""
    misses: Misses
    """Over all folds, as are the next three."""
    by_step: dict[int, Misses]
    by_origin: dict[str, Misses]
    """By the first time that each fold forecast."""
    coverage: float | None = None
    """The share of tested rows inside their interval, each fold's being calibrated without that fold."""
    autocorrelation: list[float] = []
    """Of the one-step residuals, from lag 1."""
    autocorrelation_limit: float | None = None
    """Chance stays within this distance of zero 95% of the time."""


class LastForecast(Part):
    """The forecasts of the previous model in force, as it was stored, against what then happened."""

    level: float
    points: list[Ahead]
    misses: Misses
    expected: float | None = None
    """The mean absolute error that its run measured for the same steps ahead."""
    coverage: float | None = None
