"""Intervals and p-values from a refit on held-out rows. An engine gives the refit, and the errors are found here."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Flags, Floats, Ints, ranks_of
from prefect_parsimony.data.conditioning import Basis, Conditioned
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import listing, statement
from prefect_parsimony.schema.record.basics import Statement
from prefect_parsimony.schema.record.trust import LEVEL, Errors, Interval

FEWEST_GROUPS = 5
_FEWEST_TIMES = 3
_MANY_CLUSTERS = 1_000
_LONG_SERIES = 10


@dataclass(frozen=True)
class Intervals:
    errors: Errors | None = None
    coefficients: list[Interval] = field(default_factory=list)
    caveat: Statement | None = None

    @classmethod
    def of(cls, errors: Errors | None, rows: list[Interval], wanted: Iterable[str]) -> "Intervals":
        """With a caveat that names the wanted coefficients which have no row."""
        covered = {row.term for row in rows}
        absent = [name for name in wanted if name not in covered]
        return cls(errors, rows, statement("holdout.terms", terms=listing(absent)) if absent else None)

    @classmethod
    def too_few_groups(cls, groups: int) -> "Intervals":
        return cls(caveat=statement("holdout.groups", groups=groups, needed=FEWEST_GROUPS))


def t_intervals(names: Iterable[str], estimates: Floats, ses: Floats, freedoms: Floats | float) -> list[Interval]:
    """Of the estimates whose standard error is positive and finite."""
    rows = []
    for name, value, se, freedom in zip(names, estimates, ses, np.broadcast_to(freedoms, len(ses)), strict=True):
        if 0 < se < np.inf:
            reach, p = se * special.stdtrit(freedom, (1 + LEVEL) / 2), 2 * special.stdtr(freedom, -abs(value / se))
            rows.append(Interval(term=name, estimate=value, se=se, low=value - reach, high=value + reach, p_value=p))
    return rows


class Sandwich:
    """Errors that allow for the groups and the times of the held-out rows. `unit` is what the folds keep together."""

    def __init__(self, held: Sample, unit: str) -> None:
        self.held, self.unit = held, unit
        self.groups, times = (0 if keys is None else len(np.unique(keys)) for keys in (held.group, held.time))
        self.by_group, self.by_time = self.groups >= FEWEST_GROUPS, times >= _FEWEST_TIMES
        self.errors: Errors = "clustered" if self.by_group else "serial" if unit == "time" else "robust"

    def refusal(self) -> Intervals | None:
        """What stands for the intervals if the groups are too few. Raises `Failure` if the times are."""
        if self.unit == "time" and not (self.by_group or self.by_time):
            raise Failure("too-few-rows")
        return Intervals.too_few_groups(self.groups) if self.unit == "groups" and not self.by_group else None

    def of_means(self, influences: Floats) -> tuple[Floats, Floats]:
        """`variances` of estimates whose error is the mean of the rows' influences: a regression on a constant."""
        found = [self.variances(each, np.ones(len(each)), np.ones((1, 1))) for each in influences]
        variances, freedoms = np.reshape(found, (len(influences), 2)).T
        return variances, freedoms

    @np.errstate(all="ignore")
    def variances(self, residuals: Floats, columns: Floats, to_raw: Floats) -> tuple[Floats, Floats]:
        """Of each coefficient that `to_raw` makes of a regression's, with the degrees of freedom of its t statistic."""
        from statsmodels.regression.linear_model import OLS  # slow to import, and a prediction does not need it

        held, regression = self.held, OLS(residuals, columns, hasconst=False)

        def sandwich(kind: str, freedom: float, **options: Any) -> tuple[Floats, Floats]:
            try:
                covariance = regression.fit(cov_type=kind, cov_kwds=options).cov_params()
            except (np.linalg.LinAlgError, ValueError):
                raise Failure("too-few-rows") from None
            return np.einsum("ij,jk,ik->i", to_raw, covariance, to_raw), np.full(len(to_raw), float(freedom))

        def clustered(keys: Ints | None) -> tuple[Floats, Floats]:
            codes = ranks_of(keys)  # the jackknife refits once for each cluster, and with many it changes nothing
            return sandwich("cluster-crv3" if codes.max() < _MANY_CLUSTERS else "cluster", codes.max(), groups=codes)

        def serial() -> tuple[Floats, Floats]:
            times = ranks_of(held.time)
            if (count := int(times.max()) + 1) < _LONG_SERIES:
                return clustered(times)
            # A long window with few degrees of freedom keeps Newey-West intervals near their level.
            window = round(1.3 * count**0.5)
            return sandwich(
                "hac-groupsum", 1.5 * count / (window + 1), time=times, maxlags=window, use_correction="cluster"
            )

        independent = sandwich("HC3", len(held) - len(to_raw))
        if not (self.by_group and self.by_time):
            return clustered(held.group) if self.by_group else serial() if self.by_time else independent
        # In a panel, shocks shared at one time add to those shared within a group. Satterthwaite joins their freedoms.
        (within, within_freedom), (across, across_freedom) = clustered(held.group), serial()
        added = np.maximum(across - np.minimum(independent[0], within), 0)
        return within + added, (within + added) ** 2 / (within**2 / within_freedom + added**2 / across_freedom)


def estimable_columns(conditioned: Conditioned, basis: Basis, wanted: Ints) -> Flags:
    """Of the kept columns, those whose coefficient means the same whichever aliased column is dropped."""
    dropped = np.setdiff1d(wanted, basis.kept)
    r_factor, scaling = conditioned.r_factor, conditioned.scaling
    directions = np.zeros((len(r_factor), len(dropped)))
    directions[basis.kept] = -np.linalg.lstsq(r_factor[:, basis.kept], r_factor[:, dropped])[0]
    directions[dropped, np.arange(len(dropped))] = 1
    moved = np.abs(scaling.to_raw() @ directions) * scaling.spread[:, None]
    return np.asarray((moved[basis.kept] < 1e-6).all(axis=1))
