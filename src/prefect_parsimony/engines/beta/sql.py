"""A beta regression's mean in SQL."""

from prefect_parsimony.data.sql.values import Sql
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.glm.sql import inverse_link
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.sql import SqlRows, WritesSql, linear
from prefect_parsimony.engines.zero_mass.fitting import MixtureFit


class BetaSql(WritesSql):
    def sql(self, model: Model, fitted: Fitted, rows: SqlRows) -> list[Sql]:
        assert isinstance(fitted, MixtureFit)
        (part,) = fitted.parts
        return [inverse_link("logit", linear(rows, part.design, part.scaling, part.kept, part.coefficients))]
