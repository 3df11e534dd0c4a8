"""A Tweedie model's mean in SQL."""

from prefect_parsimony.data.sql import functions as fn
from prefect_parsimony.data.sql.values import Sql
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.sql import SqlRows, WritesSql, linear
from prefect_parsimony.engines.zero_mass.fitting import MixtureFit


class TweedieSql(WritesSql):
    def sql(self, model: Model, fitted: Fitted, rows: SqlRows) -> list[Sql]:
        assert isinstance(fitted, MixtureFit)
        (log_mean,) = (linear(rows, part.design, part.scaling, part.kept, part.coefficients) for part in fitted.parts)
        return [fn.greatest(fn.exp(log_mean + rows.offset), fitted.parameters["least_mean"])]
