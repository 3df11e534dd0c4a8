"""The part of a spec that the models of a censored time have."""

from typing import TYPE_CHECKING

from prefect_parsimony.engines.additive.keys import AdditiveKeys
from prefect_parsimony.engines.penalised.keys import PenalisedKeys

if TYPE_CHECKING:
    from prefect_parsimony.engines.base import Engine
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class CoxKeys(AdditiveKeys):
    called = "a Cox model"
    engine_path = "survival.engine:CoxEngine"
    links = {"cox": ("log",)}

    @classmethod
    def claims(cls, entry: "CandidateSpec") -> bool:
        return entry.family == "cox"


class AcceleratedKeys(AdditiveKeys):
    called = "an accelerated failure time model"
    engine_path = "survival.engine:AcceleratedEngine"
    links = {"weibull": ("identity",), "loglogistic": ("identity",)}

    @classmethod
    def claims(cls, entry: "CandidateSpec") -> bool:
        return entry.family in cls.links


class PenalisedCoxKeys(PenalisedKeys):
    engine_path = "survival.penalised:PenalisedCoxEngine"
    links = CoxKeys.links

    @classmethod
    def claims(cls, entry: "CandidateSpec") -> bool:
        return entry.family == "cox" and super().claims(entry)


def for_censored(entry: "CandidateSpec") -> "Engine | None":
    """For an entry that would be a GLM without a `status`. The default is Cox's model."""
    if entry.family == "lognormal":
        return AcceleratedKeys.engine()
    return None if entry.family or entry.link else CoxKeys.engine()
