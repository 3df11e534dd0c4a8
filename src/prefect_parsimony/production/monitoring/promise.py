"""What a model's report said of its accuracy on new rows."""

from dataclasses import dataclass

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.losses.registry import loss_named
from prefect_parsimony.production.models.document import Expectation
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.review.previous import Previous
from prefect_parsimony.schema.record.basics import Score
from prefect_parsimony.schema.record.explanation import Accuracy


@dataclass(frozen=True)
class Promise:
    loss: Loss
    score: Score
    rows: int
    """On which it was measured."""
    accuracy: Accuracy | None

    @classmethod
    def of(cls, model: StoredModel, rows: Sample) -> "Promise | None":
        """In the job's own loss if a scored row has one. For the AUC or the log score, in the squared error."""
        expected, accuracy = _stated(model)
        tested = accuracy.rows if accuracy else model.document.rows
        if accuracy and accuracy.survival and rows.target != model.document.target:  # the earlier times alone
            times = accuracy.survival.times[: len(rows.target.risk_at)]
            score = Score(mean=sum(each.brier for each in times) / len(times), se=expected.se if expected else 0)
            shorter = accuracy.model_copy(update={"survival": accuracy.survival.model_copy(update={"times": times})})
            return cls(loss_named("brier", rows), score, tested, shorter)
        if expected and expected.mean >= 0:
            loss = loss_named(expected.loss, rows)
            if loss.by_row and loss.needs == "mean":
                return cls(loss, expected, tested, accuracy)
        if accuracy and accuracy.misfit:
            return cls(loss_named("squared_error", rows), Score(mean=accuracy.misfit.rmse**2, se=0), tested, accuracy)
        if accuracy and (own := accuracy.ranking or accuracy.classification):
            return cls(loss_named("brier", rows), Score(mean=own.brier, se=0), tested, accuracy)
        return None

    @property
    def bias(self) -> float | None:
        """The mean outcome less the mean prediction, which a model of medians does not put at zero."""
        own = self.accuracy
        if own and own.survival:
            return own.survival.times[-1].observed - own.survival.times[-1].predicted
        return own.actual - own.predicted if own and own.actual is not None and own.predicted is not None else None

    @property
    def typical_miss(self) -> float:
        """The root mean square of a number's or a probability's misses."""
        own = self.accuracy
        if own and own.survival:
            return own.survival.times[-1].brier ** 0.5
        return own.misfit.rmse if own and own.misfit else own.ranking.brier**0.5 if own and own.ranking else 0.0

    def missed(self, level: float) -> float:
        """The share of outcomes outside intervals of this level. It is higher if the report found them too narrow."""
        found = self.accuracy.coverage if self.accuracy else None
        return (1 - level) * (max((1 - found.share) / (1 - found.level), 1) if found else 1)


def _stated(model: StoredModel) -> tuple[Expectation | None, Accuracy | None]:
    """As page one has them, so under the stricter folds if the chosen model is clearly worse there.

    The coverage stays that of the spec's own folds, from which the model's intervals come.
    """
    record = model.record
    expected, usual = Previous(record, model).expected, record.explanation.accuracy if record.explanation else None
    if record.chosen and record.candidate(record.chosen).identity != model.identity:
        return expected, record.incumbent.accuracy.get(model.name, usual) if record.incumbent else usual
    if not ((stricter := record.stricter) and stricter.accuracy):
        return expected, usual
    return expected, stricter.accuracy.model_copy(update={"coverage": usual.coverage if usual else None})
