"""The candidates' losses as page one gives them. Its words and its figure both read them here."""

import math
from dataclasses import dataclass
from typing import Literal, Self

from prefect_parsimony.reports.digits import number, percent, rounded
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Score
from prefect_parsimony.schema.record.choice import OneSeStep


@dataclass(frozen=True)
class Standings:
    step: OneSeStep
    loss: str
    is_relative: bool
    """Page one gives a forecast's error from other origins, and a second figure would seem to contradict it."""

    @classmethod
    def of(cls, record: Record) -> Self | None:
        if not (record.cv and record.steps and (step := record.steps.one_se)):
            return None
        return cls(step, record.cv.loss, bool(record.forecast) and _has_ratios(record.cv.loss, step))

    @property
    def measure(self) -> str:
        """The root of a squared error is in the response's units."""
        return "rmse" if self.loss == "squared_error" else self.loss

    @property
    def axis(self) -> str:
        return "excess" if self.is_relative else "cv_rmse" if self.measure == "rmse" else "cv"

    def position(self, loss: float) -> float:
        return 100 * self._excess(loss) if self.is_relative else self._measured(loss)

    def text(self, loss: float) -> str:
        if self.is_relative:
            return percent(self._excess(loss))
        return number(self._measured(loss), self._error)

    def place(self, name: str, loss: Score) -> Literal["lowest", "level", "behind"]:
        """A candidate is level with the leader if the figure shows no difference."""
        if name == self.step.leader:
            return "lowest"
        return "level" if self.text(loss.mean) == self.text(self.step.loss) else "behind"

    def gap(self, loss: Score) -> str:
        """To the leader. A difference is that of the two numbers as they are printed."""
        if _has_ratios(self.loss, self.step):
            return percent(self._excess(loss.mean))
        own, best = (rounded(self._measured(each), self._error) for each in (loss.mean, self.step.loss))
        return number(own - best, self._error)

    @property
    def _error(self) -> float:
        return self._measured(self.step.limit) - self._measured(self.step.loss)

    def _measured(self, loss: float) -> float:
        return math.sqrt(max(loss, 0)) if self.measure == "rmse" else loss

    def _excess(self, loss: float) -> float:
        return round(self._measured(loss) / self._measured(self.step.loss) - 1, 5)


def _has_ratios(loss: str, step: OneSeStep) -> bool:
    """A log score has no zero."""
    return loss != "log_score" and step.loss > 0
