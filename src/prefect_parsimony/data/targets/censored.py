"""A time to an event, which for some rows is known only to lie beyond their follow-up.

A prediction has a column for each time of `risk_at`: the probability of the event by then.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import special

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.targets.base import BETWEEN, LEAST, MOST, Claims, Difference, Target
from prefect_parsimony.data.targets.kaplan_meier import KaplanMeier
from prefect_parsimony.schema.labels import spelled
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.explanation import Accuracy, Quality

if TYPE_CHECKING:
    from prefect_parsimony.data.sample import Sample

_FEWEST_EVENTS = 2
_FEW_FOLLOWED = 10
_MOSTLY_EVENTS = 0.8  # above this share, even a large set of rows may have nothing else
_SMALL_LOG_RATIO = 0.25  # of two hazards; about a fifth of a standard deviation of the log of the time
_LEAST_FOLLOWED = 0.1  # of the rows, beyond the last of the default times
_LEAST_RATIO = 1.3  # between two of them


@dataclass(frozen=True)
class CensoredTime(Target):
    """`y` is the time, and the sample's `status` is 1 where the event ended it."""

    kind, predicts, default_loss = "censored", "risks", "brier"
    measures = ("survival", "calibration")
    called = "a censored time"
    remedy = "Use `family: cox`, `weibull`, `lognormal` or `loglogistic`, or a penalty with `family: cox`."

    def _summary(self, sample: "Sample") -> dict[str, object]:
        return {"events": int(status_of(sample).sum()), "shares": curve_of(sample).risks(self.times).tolist()}

    @property
    def times(self) -> Floats:
        return np.array(self.risk_at, dtype=float)

    def values(self, sample: "Sample") -> Floats:
        return np.append(sample.y, status_of(sample))

    def inspect(self, sample: "Sample") -> Iterator[Finding]:
        status, last = status_of(sample), float(sample.y.max())
        if (events := int(status.sum())) < _FEWEST_EVENTS:
            key = "follow-up.one-event" if events else "follow-up.no-events"
            yield finding("refusal", key, column=str(self.status), event=str(self.event))
        elif late := [time for time in self.risk_at if time > last]:
            times = listing(map(spelled, late))
            yield finding(
                "refusal", "follow-up.beyond", times=times, column=self.name, last=spelled(float(f"{last:.6g}"))
            )
        elif (first := float(sample.y[status > 0].min())) > self.risk_at[-1]:
            yield finding("refusal", "follow-up.early", column=self.name, first=spelled(float(f"{first:.6g}")))
        elif (followed := int((sample.y >= self.risk_at[-1]).sum())) < _FEW_FOLLOWED and events < len(sample):
            yield finding("warning", "follow-up.thin", time=spelled(self.risk_at[-1]), count=followed)

    def strata(self, sample: "Sample") -> Ints:
        return status_of(sample).astype(int)

    def stratum_sizes(self, sample: "Sample") -> Ints | None:
        """Only events are needed in every fold, so a few censored rows make no stratum."""
        sizes = np.bincount(self.strata(sample), minlength=2)
        return sizes if sizes[0] >= min(sizes[1], _FEW_FOLLOWED) else None

    def outcomes(self, sample: "Sample") -> Ints:
        """A few rows that all have the event may be the first to, and their hazard then has no estimate either."""
        status = status_of(sample)
        return np.where(status > 0, MOST if status.mean() < _MOSTLY_EVENTS else BETWEEN, LEAST)

    def difference(self, some: "Sample", others: "Sample") -> Difference:
        """In the risk by the last time, by the log-rank test."""
        one, other = curve_of(some), curve_of(others)
        excess, variance = one.log_rank(other)
        matters = variance > 0 and abs(excess) > _SMALL_LOG_RATIO * variance
        risks = float(one.risks(self.times)[-1]), float(other.risks(self.times)[-1])
        return Difference(
            self.prediction_names[-1], risks, float(special.chdtrc(1, excess**2 / variance)) if matters else 1.0
        )

    def amounts(self, sample: "Sample") -> None:
        return None

    def baseline(self, train: "Sample", test: "Sample") -> Floats:
        """Kaplan and Meier's estimate."""
        return np.tile(curve_of(train).risks(self.times), (len(test), 1))

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.risk_at),)

    @property
    def prediction_names(self) -> list[str]:
        return [f"risk_{spelled(time)}" for time in self.risk_at]

    def columns(self, predicted: Floats) -> pd.DataFrame:
        return pd.DataFrame(
            {"prediction": predicted[:, -1], **dict(zip(self.prediction_names, predicted.T, strict=True))}
        )

    def shown(self, predicted: Floats) -> Floats:
        return predicted[..., -1]

    def as_far_as(self, sample: "Sample") -> "CensoredTime | None":
        """The times that their follow-up reaches."""
        count = int(curve_of(sample).reaches(self.times).sum())
        return replace(self, risk_at=self.risk_at[:count]) if count else None

    def first_parts(self, predicted: Floats) -> Floats:
        return predicted[:, : len(self.risk_at)]

    def errors(self, sample: "Sample", predicted: Floats) -> Floats:
        """The Brier score, averaged over the times, under the censoring weights that these rows give."""
        happened, weights = curve_of(sample).outcomes(self.times)
        return np.asarray((weights * (happened - predicted) ** 2).mean(axis=-1))

    def claims(self, sample: "Sample", predicted: Floats, counted: bool) -> Claims:
        """The risk by the last time."""
        risks, actual, _ = self.paired(sample, predicted)
        return Claims(actual, risks, risks * (1 - risks), np.ones(len(sample)))

    def paired(self, sample: "Sample", predicted: Floats) -> tuple[Floats, Floats, Floats]:
        return predicted[:, -1], curve_of(sample).pseudo_values(self.risk_at[-1]), sample.prior_weights

    def expected(self, sample: "Sample", predicted: Floats, losses: Callable[["Sample"], Floats]) -> Floats:
        """Over the intervals between the times, in one of which each row's event falls."""
        chances, ones = np.diff(predicted, axis=1, prepend=0, append=1), np.ones(len(sample))
        each = [losses(replace(sample, y=time * ones, status=ones)) for time in (*self.risk_at, np.inf)]
        return np.asarray((chances * np.transpose(each)).sum(axis=1))

    def deviances(self, loss: str, counted: bool) -> tuple[str, ...]:
        return ("brier",)

    def headline(self, accuracy: Accuracy) -> Quality | None:
        concordance = accuracy.survival.concordance if accuracy.survival else None
        return None if concordance is None else Quality(measure="concordance", value=concordance)


def status_of(sample: "Sample") -> Floats:
    assert sample.status is not None, "These rows have no outcomes."
    return sample.status


def curve_of(sample: "Sample") -> KaplanMeier:
    return KaplanMeier(sample.y, status_of(sample))


def default_times(time: Floats, status: Floats) -> tuple[float, ...]:
    """Up to three round times among the events, none so late that few rows are followed until then."""
    if not len(events := time[(status > 0) & (time > 0)]):
        return (float(time.max(initial=0)),)
    latest = max(float(np.quantile(time, 1 - _LEAST_FOLLOWED)), events.min())
    times: list[float] = []
    for time_of_events in np.quantile(events, [0.9, 0.6, 0.3]):
        rounded = _round(float(time_of_events), latest)
        if events.min() <= rounded < min(times, default=np.inf) / _LEAST_RATIO:
            times.append(rounded)
    return tuple(reversed(times)) or (float(events.min()),)


def _round(time: float, latest: float) -> float:
    """To one significant digit, so that a few more rows seldom move it."""
    if (nearest := float(f"{time:.1g}")) <= latest:
        return nearest
    unit = 10.0 ** np.floor(np.log10(latest))
    return float(f"{np.floor(latest / unit + 1e-9) * unit:.1g}")
