"""A linear predictor and its link in SQL, for every engine whose fits are those of a GLM."""

from collections.abc import Callable

import numpy as np

from prefect_parsimony.data.sql import functions as fn
from prefect_parsimony.data.sql.values import Sql
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.glm.predictor import LinearPredictor
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.sql import SqlRows, WritesSql, linear

_EPSILON = float(np.finfo(float).eps)
_LARGEST_LOGIT = -float(np.log(_EPSILON))
_INVERSES: dict[str, Callable[[Sql], Sql]] = {
    "identity": lambda eta: eta,
    "log": fn.exp,
    "inverse": lambda eta: 1 / eta,
    "inverse_square": lambda eta: 1 / fn.sqrt(eta),
    "sqrt": lambda eta: eta * fn.absolute(eta),
    "logit": lambda eta: fn.logistic(eta, _LARGEST_LOGIT),
    "probit": lambda eta: fn.clip(fn.normal_cdf(eta), _EPSILON, 1 - _EPSILON),
    "cloglog": lambda eta: fn.clip(1 - fn.exp(-fn.exp(eta)), _EPSILON, 1 - _EPSILON),
}


def inverse_link(link: str, eta: Sql) -> Sql:
    return _INVERSES[link](eta)


def fixed_predictor(fitted: LinearPredictor, rows: SqlRows) -> Sql:
    return linear(rows, fitted.design, fitted.scaling, fitted.kept, fitted.coefficients) + rows.offset


class GlmSql(WritesSql):
    def sql(self, model: Model, fitted: Fitted, rows: SqlRows) -> list[Sql]:
        assert isinstance(fitted, LinearPredictor)
        mean = inverse_link(fitted.family.link_name, fixed_predictor(fitted, rows))
        return [fn.exp(mean + fitted.log_variance / 2) if fitted.family.is_logged else mean]
