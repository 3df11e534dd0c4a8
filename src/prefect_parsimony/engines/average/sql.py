"""An average in SQL."""

from typing import TYPE_CHECKING, cast

from prefect_parsimony.data.sql.values import Sql, weighted
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.sql import Inexpressible, SqlRows, WritesSql, means_of

if TYPE_CHECKING:
    from prefect_parsimony.engines.average.engine import Average


class AverageSql(WritesSql):
    def sql(self, model: Model, fitted: Fitted, rows: SqlRows) -> list[Sql]:
        parts = cast("Average", fitted).parts
        means = [_of_part(part, own, rows) for part, own in zip(model.parts, parts, strict=True)]
        return [weighted(model.part_shares, column) for column in zip(*means, strict=True)]


def _of_part(part: Model, fitted: Fitted, rows: SqlRows) -> list[Sql]:
    try:
        return means_of(part, fitted, rows)
    except Inexpressible as cause:
        raise Inexpressible(f"it averages {part.name}, and {cause}") from None
