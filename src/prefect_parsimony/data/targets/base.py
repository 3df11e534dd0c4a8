"""What every target offers. The defaults suit a target whose prediction is one mean for each row."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np
import pandas as pd
import scipy

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.targets.cap import Cap
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.data import Response
from prefect_parsimony.schema.record.explanation import Accuracy, Quality

if TYPE_CHECKING:
    from prefect_parsimony.data.sample import Sample

LEAST, BETWEEN, MOST, FIRST_CLASS = range(4)
_PREDICTION = pd.Index(["prediction"])  # it takes longer to make than one prediction does
_SMALL_EFFECT = 0.2  # standard deviations, as Cohen has it


class Difference(NamedTuple):
    """Between the responses of two sets of rows."""

    name: str
    """Of what was compared."""
    means: tuple[float, float]
    p_value: float
    """One if the difference is too small to matter."""


class Claims(NamedTuple):
    """Per row, what a prediction claimed and what happened, as one number each."""

    actual: Floats
    expected: Floats
    variance: Floats
    """The least that `actual` can have if `expected` is right."""
    size: Floats
    """What the two are per: an exposure, or one."""


@dataclass(frozen=True)
class Target(ABC):
    name: str = ""
    event: str | None = None
    """The label that is coded 1, if it has one."""
    classes: tuple[str, ...] = ()
    """The labels whose positions `y` holds, if it has any."""
    ordered: bool = False
    status: str | None = None
    """The column that holds the `event`, if that is not the response."""
    risk_at: tuple[float, ...] = ()
    """The times by which it predicts the event, if it has any."""

    kind: ClassVar[str]
    """As a record names it."""
    predicts: ClassVar[str]
    """The type of its predictions, by which a loss says whether it can score them."""
    default_loss: ClassVar[str] = "squared_error"
    """Where no engine prefers another."""
    measures: ClassVar[tuple[str, ...]]
    """The registered measures that describe its accuracy."""
    has_intervals: ClassVar[bool] = False
    """Whether a prediction is a value that the response itself could take, and so has an interval around it."""
    called: ClassVar[str] = "a response"
    remedy: ClassVar[str] = ""
    """What a message says of it where an entry cannot model it, and which entries can."""

    # The rows

    def described(self, sample: "Sample | None" = None) -> Response:
        """For a record, with a summary of the rows if they are given."""
        own = Response(name=self.name, kind=self.kind, event=self.event, classes=[*self.classes], ordered=self.ordered)
        own = own.model_copy(update={"status": self.status, "risk_at": [*self.risk_at]})
        return own if sample is None else own.model_copy(update=self._summary(sample))

    def _summary(self, sample: "Sample") -> dict[str, object]:
        return {"mean": float(np.average(sample.observed, weights=sample.prior_weights))}

    def values(self, sample: "Sample") -> Floats:
        """All that a fit learns from the response, which the red lines stamp."""
        return sample.y

    def inspect(self, sample: "Sample") -> Iterator[Finding]:
        """Why these rows cannot be modelled."""
        return iter(())

    def stratum_sizes(self, sample: "Sample") -> Ints | None:
        """If it has strata that every fold should have, the rows of each."""
        return None

    def strata(self, sample: "Sample") -> Ints:
        """Each row's, if it has any."""
        return sample.y.astype(int)

    def outcomes(self, sample: "Sample") -> Ints:
        """Per row, its class, or whether its response is the least that it can be, the most, or between the two."""
        return np.where(sample.observed == 0, LEAST, BETWEEN)

    def sizes(self, sample: "Sample") -> Floats | None:
        """What `y` is proportional to, if anything."""
        return sample.trials if sample.exposure is None else sample.exposure

    def difference(self, some: "Sample", others: "Sample") -> Difference:
        (theirs, their_mean), (ours, our_mean) = _rates(some), _rates(others)
        with np.errstate(all="ignore"):
            is_large = abs(their_mean - our_mean) > _SMALL_EFFECT * np.concatenate([theirs, ours]).std()
        matters = is_large or self._differ_in_ratio(their_mean, our_mean)
        return Difference(self.name, (their_mean, our_mean), self._p_value(some, others) if matters else 1.0)

    def _differ_in_ratio(self, one: float, other: float) -> bool:
        return False

    def _p_value(self, some: "Sample", others: "Sample") -> float:
        """By Mann and Whitney's test, which wild rows cannot sway."""
        return float(scipy.stats.mannwhitneyu(_rates(some)[0], _rates(others)[0], method="asymptotic").pvalue)

    # The baseline: a constant, or a constant rate where there is an exposure

    def baseline(self, train: "Sample", test: "Sample") -> Floats:
        amounts = self.amounts(train)
        assert amounts is not None
        return self.baseline_from(amounts.sum(axis=1, keepdims=True), test)

    def amounts(self, sample: "Sample") -> Floats | None:
        """Quantities, with a column for each row, whose totals give the baseline. None if no totals do."""
        ones = np.ones(len(sample))
        exposure = ones if sample.exposure is None else sample.exposure
        return np.array([ones, sample.observed, exposure]) * sample.prior_weights

    def baseline_from(self, totals: Floats, test: "Sample") -> Floats:
        """`totals` has one column, or one for each test row."""
        prior_weights, response, exposure = totals
        mean = response / prior_weights
        if test.exposure is None:
            return np.broadcast_to(mean, len(test))
        return self._at_exposure(mean, test.exposure / (exposure / prior_weights))

    def _at_exposure(self, mean: Floats, relative: Floats) -> Floats:
        return mean * relative

    # Predictions

    @property
    def shape(self) -> tuple[int, ...]:
        """Of one row's prediction."""
        return ()

    def cap(self, training: "Sample") -> Cap | None:
        """Probabilities need none."""
        return None

    def columns(self, predicted: Floats) -> pd.DataFrame:
        """Predictions as users get them."""
        return pd.DataFrame(predicted, columns=_PREDICTION.view())

    @property
    def prediction_names(self) -> list[str]:
        """Those of the `columns` that hold a prediction's numbers."""
        return ["prediction"]

    def predicted(self, columns: pd.DataFrame) -> Floats:
        """The inverse of `columns`."""
        return np.asarray(columns[self.prediction_names].to_numpy(dtype=float).reshape(len(columns), *self.shape))

    def shown(self, predicted: Floats) -> Floats:
        """The part of the predictions along which a predictor's effect is drawn."""
        return predicted

    def rates(self, sample: "Sample", predicted: Floats) -> Floats:
        """Per unit of exposure."""
        return predicted if sample.exposure is None else predicted / sample.exposure

    # Accuracy

    def as_far_as(self, sample: "Sample") -> "Target | None":
        """With only the first parts of a prediction, if these rows cannot judge the rest. None if they judge none."""
        return self

    def first_parts(self, predicted: Floats) -> Floats:
        """Of predictions for the target that `as_far_as` made this one from."""
        return predicted

    def adds_up(self, sample: "Sample", counted: bool) -> bool:
        """Whether totals over rows mean something. `counted` says that the job models counts or rates."""
        return False

    @abstractmethod
    def errors(self, sample: "Sample", predicted: Floats) -> Floats:
        """Per row, in the terms that readers know best."""

    @abstractmethod
    def claims(self, sample: "Sample", predicted: Floats, counted: bool) -> Claims: ...

    def paired(self, sample: "Sample", predicted: Floats) -> tuple[Floats, Floats, Floats]:
        """Each predicted mean, what it is compared with, and its weight."""
        return predicted, sample.observed, sample.prior_weights

    def expected(self, sample: "Sample", predicted: Floats, losses: Callable[["Sample"], Floats]) -> Floats:
        """Per row, the mean of a deviance's `losses` if the predictions are right, up to a constant."""
        return losses(replace(sample, y=predicted if sample.trials is None else predicted * sample.trials))

    def deviances(self, loss: str, counted: bool) -> tuple[str, ...]:
        """Losses that weigh a predictor's importance, whatever the job's own `loss`. The last is always finite."""
        return "log_loss", "brier"

    @abstractmethod
    def headline(self, accuracy: Accuracy) -> Quality | None:
        """The one figure by which a model is introduced, on page one and in the index."""


def _rates(rows: "Sample") -> tuple[Floats, float]:
    """The response per trial or per unit of exposure, and its mean."""
    exposure = 1.0 if rows.exposure is None or rows.trials is not None else rows.exposure
    with np.errstate(all="ignore"):
        rates = rows.observed / exposure
        return rates, float(np.average(rates, weights=rows.prior_weights * exposure))
