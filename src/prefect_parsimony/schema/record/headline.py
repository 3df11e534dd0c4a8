"""Which of a record's measures of accuracy stands for its model, on page one and in the index."""

from prefect_parsimony.schema.record.explanation import Accuracy
from prefect_parsimony.schema.record.whole import Record


def stated_accuracy(record: Record) -> Accuracy | None:
    """The chosen model's under the stricter folds if it is clearly worse there, and else under the spec's own."""
    if record.stricter and record.stricter.accuracy:
        return record.stricter.accuracy
    return record.explanation.accuracy if record.explanation else None
