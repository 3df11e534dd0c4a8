"""A mixed model's mean in SQL, with a look-up of each group's effects."""

from dataclasses import dataclass
from itertools import combinations_with_replacement, product

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sql import functions as fn
from prefect_parsimony.data.sql.values import Sql, cases, indicator, integer, lookup, switch, total, weighted
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.glm.sql import fixed_predictor, inverse_link
from prefect_parsimony.engines.mixed import marginal
from prefect_parsimony.engines.mixed.design import Groups
from prefect_parsimony.engines.mixed.predictor import MixedPredictor
from prefect_parsimony.engines.mixed.system import Conditional
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.sql import Inexpressible, SqlRows, WritesSql, linear
from prefect_parsimony.schema.formula.expressions import Call, Column

_MOST_COVARIANCES = 100_000
_WIDEST_SPREAD = 10.0  # where slopes make the spread of a new group differ by row, the grid suits up to this


@dataclass(frozen=True, eq=False)
class _SqlGroups:
    level: Sql
    """NULL for a new or missing group."""
    columns: list[Sql]
    places: np.ndarray
    """Per labelled level and column, its place among all effects."""


class MixedSql(WritesSql):
    def sql(self, model: Model, fitted: Fitted, rows: SqlRows) -> list[Sql]:
        assert isinstance(fitted, MixedPredictor)
        family, factors, start = fitted.fixed.family, list[_SqlGroups](), 0
        for groups in fitted.groups:
            width = sum(groups.widths)
            places = start + np.arange(len(groups.members) * width).reshape(-1, width)
            factors.append(_SqlGroups(_level(groups, rows), _columns(groups, rows), places))
            start += groups.levels * width
        effects = (
            weighted((lookup(each.level, own, 0.0) for own in fitted.effects[each.places].T), each.columns)
            for each in factors
        )
        eta = total([fixed_predictor(fitted.fixed, rows), *effects])
        spreads = [_spread(each, root) * fitted.unit for each, root in zip(factors, fitted.factors, strict=True)]
        between = weighted((indicator(each.level.is_null()) for each in factors), spreads)
        if family.is_logged:
            known = fitted.unit * _variance(factors, fitted.conditional)
            return [fn.exp(eta + (fitted.fixed.log_variance + between + known) / 2)]
        return [_marginal(family.link_name, eta, between, total(spreads)) if family.discrete else eta]


def _level(groups: Groups, rows: SqlRows) -> Sql:
    codes = []
    for factor, names in zip(groups.term.factors, groups.names, strict=True):
        match factor.expression:
            case Call("factor", (Column(name),)) if rows.columns.kinds[name] == "label":
                codes.append(rows.columns.labelled(name, names, padded=True).code)
            case expression:
                codes.append(rows.labelled(expression, names).code)
    if len(codes) == 1 and (groups.members[:, 0] == np.arange(len(groups.names[0]))).all():
        return codes[0].unless(integer(len(groups.members)))

    def among(levels: np.ndarray, depth: int) -> Sql:
        if depth == len(codes):
            return integer(levels[0])
        own = groups.members[levels, depth]
        return switch(codes[depth], {code: among(levels[own == code], depth + 1) for code in np.unique(own).tolist()})

    return among(np.arange(len(groups.members)), 0)


def _columns(groups: Groups, rows: SqlRows) -> list[Sql]:
    return [
        linear(rows, own.design, own.scaling, own.kept, column) for own in groups.slopes for column in own.transform.T
    ]


def _spread(groups: _SqlGroups, root: Floats) -> Sql:
    """The variance of a new group's effect."""
    parts = [weighted(column, groups.columns) for column in root.T]
    return weighted(parts, parts)


def _marginal(link: str, eta: Sql, variance: Sql, largest: Sql) -> Sql:
    if link == "log":
        return inverse_link(link, eta + variance / 2)
    nodes, weights = marginal.nodes_for(np.sqrt(largest.value) if largest.is_literal else _WIDEST_SPREAD)
    sd = fn.sqrt(variance)
    averaged = weighted(weights, (inverse_link(link, eta + node * sd) for node in nodes))
    return cases([(variance > 0, averaged)], inverse_link(link, eta))


def _variance(factors: list[_SqlGroups], conditional: Conditional) -> Sql:
    """Of the known groups' effects: z'Kz, which crossed factors give a term for each pair of their levels."""
    pairs = list(combinations_with_replacement(factors, 2))
    if (
        count := sum(one.places.size * other.places.size for one, other in pairs if one is not other)
    ) > _MOST_COVARIANCES:
        raise Inexpressible(f"its lognormal mean needs {count:,} covariances between crossed groups")
    within, terms = conditional.within, []
    lead, own, across = len(within) * within.shape[1], within, np.zeros((0, 0))
    if len(factors) > 1:
        own = within + within @ conditional.through_border @ within
        across = -(within @ conditional.reach.reshape(*within.shape[:2], -1)).reshape(lead, -1)
    for one, other in pairs:
        for i, j in product(range(len(one.columns)), range(len(other.columns))):
            down, along = one.places[:, i], other.places[:, j] - lead
            if one is other:
                table = own[: len(down), i, j] if one is factors[0] else conditional.border[down - lead, along]
                covariance = lookup(one.level, table, 0.0)
            else:
                table = (
                    across[np.ix_(down, along)] if one is factors[0] else conditional.border[np.ix_(down - lead, along)]
                )
                covariance = 2 * lookup(one.level, [lookup(other.level, row, 0.0) for row in table], 0.0)
            terms.append(covariance * one.columns[i] * other.columns[j])
    return total(terms)
