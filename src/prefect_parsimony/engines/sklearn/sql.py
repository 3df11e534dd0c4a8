"""scikit-learn's linear models in SQL."""

from typing import TYPE_CHECKING, cast

import numpy as np

from prefect_parsimony.data.sql import functions as fn
from prefect_parsimony.data.sql.values import Sql, of
from prefect_parsimony.engines.categorical.sql import widened
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.sql import Inexpressible, SqlRows, WritesSql, linear

if TYPE_CHECKING:
    from prefect_parsimony.engines.sklearn.engine import FittedEstimator

_LOGISTIC = ("LogisticRegression", "LogisticRegressionCV")
_LOG_LINK = ("PoissonRegressor", "GammaRegressor")
LINEAR_ESTIMATORS = (
    *("LinearRegression", "Ridge", "RidgeCV", "Lasso", "LassoCV", "ElasticNet", "ElasticNetCV"),
    *("HuberRegressor", "QuantileRegressor", "BayesianRidge", *_LOGISTIC, *_LOG_LINK),
)


class EstimatorSql(WritesSql):
    def sql(self, model: Model, fitted: Fitted, rows: SqlRows) -> list[Sql]:
        own, name = cast("FittedEstimator", fitted), model.estimator
        if name not in LINEAR_ESTIMATORS:
            raise Inexpressible(f"{name} is not one of scikit-learn's linear models")
        slopes = np.atleast_2d(own.estimator.coef_)
        intercepts, every = np.broadcast_to(own.estimator.intercept_, len(slopes)), np.arange(slopes.shape[1])
        etas = [
            linear(rows, own.design, own.scaling, every, each) + intercept
            for each, intercept in zip(slopes, intercepts, strict=True)
        ]
        if own.presence:
            return widened(own.presence, fn.softmax([of(0.0), *etas] if len(etas) == 1 else etas))
        if name in _LOGISTIC:
            return [fn.logistic(etas[0])]
        return [(fn.exp(etas[0]) if name in _LOG_LINK else etas[0]) * rows.exposure]
