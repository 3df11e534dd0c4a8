"""The estimators' part of a spec."""

from typing import TYPE_CHECKING

from prefect_parsimony.schema.spec.engine_keys import EngineKeys

if TYPE_CHECKING:
    from prefect_parsimony.engines.base import Engine
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class EstimatorKeys(EngineKeys):
    called = "an estimator"
    is_tunable = True
    takes = frozenset({"estimator", "params", "simplest_first"})

    @classmethod
    def claims(cls, entry: "CandidateSpec") -> bool:
        return entry.estimator is not None

    @classmethod
    def engine(cls) -> "Engine":
        from prefect_parsimony.engines.sklearn.engine import EstimatorEngine

        return EstimatorEngine()
