"""The pooled regression's part of a spec."""

from typing import TYPE_CHECKING, Literal

from prefect_parsimony.engines.keys import BuiltInKeys

if TYPE_CHECKING:
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class PooledKeys(BuiltInKeys):
    called = "the pooled regression"
    engine_path = "pooled.engine:PooledEngine"
    has_formula = False

    pooled: Literal[True]
    """One regression on scaled lags and the calendar, fitted to all the series of `by` together."""

    def formulas(self, entry: "CandidateSpec") -> tuple[str, ...]:
        return ("~ 1",)
