"""The estimators' part of a spec."""

from typing import TYPE_CHECKING

from prefect_parsimony.engines.keys import BuiltInKeys

if TYPE_CHECKING:
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class EstimatorKeys(BuiltInKeys):
    called = "an estimator"
    engine_path = "sklearn.engine:EstimatorEngine"
    is_tunable = True
    takes = frozenset({"estimator", "params", "simplest_first"})

    @classmethod
    def claims(cls, entry: "CandidateSpec") -> bool:
        return entry.estimator is not None
