"""The probabilities of classes in SQL."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from prefect_parsimony.data.sql import functions as fn
from prefect_parsimony.data.sql.values import Sql, of
from prefect_parsimony.engines.categorical.predictor import FLOOR, ClassPredictor
from prefect_parsimony.engines.categorical.presence import Presence
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.sql import SqlRows, WritesSql, linear


class ClassSql(WritesSql):
    def sql(self, model: Model, fitted: Fitted, rows: SqlRows) -> list[Sql]:
        assert isinstance(fitted, ClassPredictor)
        probabilities = (_ordinal if model.family == "ordinal" else _multinomial)(fitted, rows)
        return widened(fitted.presence, [fn.greatest(each, FLOOR) for each in probabilities])


def widened(presence: Presence, probabilities: Sequence[Sql]) -> list[Sql]:
    """As `Presence.widened`, which is linear in each."""
    absent, whole = presence.widened(np.outer([0.0, 1.0], np.ones(len(presence))))
    own = dict(zip(presence.present.tolist(), probabilities, strict=True))
    return [own[at] * whole[at] if at in own else of(share) for at, share in enumerate(absent)]


def _multinomial(fitted: ClassPredictor, rows: SqlRows) -> list[Sql]:
    slopes = fitted.parameters.reshape(len(fitted.presence) - 1, len(fitted.kept))
    return fn.softmax([of(0.0), *(linear(rows, fitted.design, fitted.scaling, fitted.kept, own) for own in slopes)])


def _ordinal(fitted: ClassPredictor, rows: SqlRows) -> list[Sql]:
    thresholds, slopes = np.split(fitted.parameters, [len(fitted.presence) - 1])
    eta = linear(rows, fitted.design, fitted.scaling, fitted.kept[1:], slopes)
    at_most = [of(0.0), *(fn.logistic(threshold - eta) for threshold in thresholds), of(1.0)]
    return [upper - lower for lower, upper in pairwise(at_most)]
