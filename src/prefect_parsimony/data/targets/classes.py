"""A response of several classes. A prediction has a column of probabilities for each."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Floats, Ints, ranks_of
from prefect_parsimony.data.targets.base import FIRST_CLASS, Claims, Difference, Target
from prefect_parsimony.data.targets.events import Event
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Facts, Finding
from prefect_parsimony.schema.record.explanation import Accuracy, Quality

if TYPE_CHECKING:
    from prefect_parsimony.data.sample import Sample


@dataclass(frozen=True)
class Classes(Target):
    kind, predicts, default_loss = "classes", "probabilities", "log_loss"
    measures = ("classification",)
    called = "a response of classes"
    remedy = (
        "Use a formula alone, with `family: multinomial` or `ordinal`; or `trees`; or a classifier such as "
        "LogisticRegression."
    )

    def _summary(self, sample: "Sample") -> dict[str, object]:
        totals = np.bincount(sample.y.astype(int), sample.prior_weights, len(self.classes))
        return {"shares": (totals / totals.sum()).tolist()}

    def inspect(self, sample: "Sample") -> Iterator[Finding]:
        """A class of a row or two is most often a slip of typing, and no fold could both learn it and test it."""
        counts, fewest = self.stratum_sizes(sample), limits.FEWEST_ROWS_OF_A_CLASS
        if rare := [f"{label} {count}" for label, count in zip(self.classes, counts, strict=True) if count < fewest]:
            facts: Facts = {"column": self.name, "labels": listing(rare), "fewest": fewest}
            yield finding("refusal", "response-support.rare-class", **facts)
        elif len(counts) < 2:
            yield finding("refusal", "response-support.labels", column=self.name, count=1, labels=self.classes[0])

    def stratum_sizes(self, sample: "Sample") -> Ints:
        return np.bincount(sample.y.astype(int), minlength=len(self.classes))

    def outcomes(self, sample: "Sample") -> Ints:
        return FIRST_CLASS + ranks_of(sample.y.astype(int))

    def difference(self, some: "Sample", others: "Sample") -> Difference:
        """The class whose share differs most stands as the event, and Bonferroni's bound allows for that choice."""
        code = int(np.abs(np.subtract(*(self.stratum_sizes(rows) / len(rows) for rows in (some, others)))).argmax())
        event = Event(f"{self.name} = {self.classes[code]}")
        found = event.difference(*(replace(rows, y=(rows.y == code).astype(float)) for rows in (some, others)))
        return found._replace(p_value=found.p_value * len(self.classes))

    def amounts(self, sample: "Sample") -> Floats:
        return np.vstack([np.ones(len(sample)), indicators(sample).T * sample.prior_weights])

    def baseline_from(self, totals: Floats, test: "Sample") -> Floats:
        """A class that the training rows lack counts as half a row, or its first row would cost an infinite loss."""
        rows, weights = totals[0], totals[1:]
        half = weights.sum(axis=0) / rows / 2
        weights = np.where(weights > 1e-9 * half, weights, half)  # a difference of totals leaves rounding
        return np.broadcast_to((weights / weights.sum(axis=0)).T, (len(test), len(self.classes)))

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.classes),)

    @property
    def prediction_names(self) -> list[str]:
        return [f"p_{label}" for label in self.classes]

    def columns(self, predicted: Floats) -> pd.DataFrame:
        codes = np.where(np.isfinite(predicted).all(axis=1), predicted.argmax(axis=1), -1)
        shares = dict(zip(self.prediction_names, predicted.T, strict=True))
        return pd.DataFrame({"prediction": self._as_written().array.take(codes, allow_fill=True), **shares})

    def _as_written(self) -> pd.Series:
        """Classes that are numbers stay numbers."""
        if all(re.fullmatch(r"-?(0|[1-9][0-9]{0,14})", label) for label in self.classes):
            return pd.Series(map(int, self.classes), dtype="Int64")
        if all(re.fullmatch(r"-?(0|[1-9][0-9]{0,9})(\.[0-9]{0,4}[1-9])?", label) for label in self.classes):
            return pd.Series(map(float, self.classes), dtype="float64")
        return pd.Series(self.classes, dtype="str")

    def errors(self, sample: "Sample", predicted: Floats) -> Floats:
        """The squared errors of all the probabilities are summed, as Brier (1950) did."""
        return np.asarray(((indicators(sample) - predicted) ** 2).sum(axis=-1))

    def claims(self, sample: "Sample", predicted: Floats, counted: bool) -> Claims:
        """That the likeliest class is the right one."""
        right, likeliest = (predicted.argmax(axis=1) == sample.y).astype(float), predicted.max(axis=1)
        return Claims(right, likeliest, likeliest * (1 - likeliest), np.ones(len(sample)))

    def paired(self, sample: "Sample", predicted: Floats) -> tuple[Floats, Floats, Floats]:
        """Each row's probability of each class, against whether it had that class."""
        return predicted.ravel(), indicators(sample).ravel(), sample.prior_weights.repeat(len(self.classes))

    def expected(self, sample: "Sample", predicted: Floats, losses: Callable[["Sample"], Floats]) -> Floats:
        each = [losses(replace(sample, y=np.full(len(sample), code))) for code in range(len(self.classes))]
        return np.asarray((predicted * np.transpose(each)).sum(axis=1))

    def headline(self, accuracy: Accuracy) -> Quality | None:
        return Quality(measure="right", value=1 - own.wrong) if (own := accuracy.classification) else None


def indicators(sample: "Sample") -> Floats:
    """A column for each class that is 1 in its own rows."""
    return np.eye(len(sample.target.classes))[sample.y.astype(int)]
