"""The risks of a censored time as SQL."""

import math

from prefect_parsimony.data.formulas.design import users_of
from prefect_parsimony.data.sql import functions as fn
from prefect_parsimony.data.sql.values import Sql, all_of, cases, integer, lookup
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.glm.sql import inverse_link
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.sql import SqlRows, WritesSql, linear
from prefect_parsimony.engines.survival.distributions import ERRORS
from prefect_parsimony.engines.survival.predictors import AcceleratedPredictor, CoxPredictor
from prefect_parsimony.engines.survival.strata import Strata
from prefect_parsimony.schema.formula.expressions import key_of


class CoxSql(WritesSql):
    def sql(self, model: Model, fitted: Fitted, rows: SqlRows) -> list[Sql]:
        assert isinstance(fitted, CoxPredictor)
        hazard = fn.exp(
            fn.clip(linear(rows, fitted.design, fitted.scaling, fitted.kept, fitted.coefficients), -300, 300)
        )
        stratum = _stratum(fitted.strata, rows)
        return [1 - fn.exp(-hazard * lookup(stratum, each[:-1], each[-1])) for each in fitted.baselines.T]


class AcceleratedSql(WritesSql):
    def sql(self, model: Model, fitted: Fitted, rows: SqlRows) -> list[Sql]:
        assert isinstance(fitted, AcceleratedPredictor)
        location, link = (
            linear(rows, fitted.design, fitted.scaling, fitted.kept, fitted.coefficients),
            ERRORS[fitted.family].link,
        )
        return [inverse_link(link, (math.log(time) - location) * float(1 / fitted.scale)) for time in fitted.times]


def _stratum(strata: Strata, rows: SqlRows) -> Sql:
    """Its position, or -1. A missing or rare label takes the level that training gave those."""
    design, positions = strata.design, []
    for expression in users_of(design.blocks):
        names, strays = design.levels[key_of(expression)], design.strays(expression)
        other, missing = (
            integer(names.index(strays[kind]) if strays.get(kind) else -1) for kind in ("other", "missing")
        )
        code = rows.labelled(expression, names, design).code
        positions.append(cases([(code.is_null(), missing), (code.equals(integer(len(names))), other)], code))
    if len(positions) < 2:  # each level is then a stratum
        return positions[0] if positions else integer(0)
    tests = (
        all_of(each.equals(integer(level)) for each, level in zip(positions, own, strict=True))
        for own in strata.combinations.tolist()
    )
    return cases(((test, integer(at)) for at, test in enumerate(tests)), integer(-1))
