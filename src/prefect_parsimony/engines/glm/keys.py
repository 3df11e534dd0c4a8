"""The GLM's part of a spec. It takes every entry that no other engine claims."""

from typing import TYPE_CHECKING

from prefect_parsimony.engines.keys import BuiltInKeys

if TYPE_CHECKING:
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class GlmKeys(BuiltInKeys):
    called = "a formula model"
    engine_path = "glm.engine:GlmEngine"
    takes = frozenset({"family", "link", "search"})
    links = {
        "gaussian": ("identity", "log", "inverse"),
        "lognormal": ("identity",),
        "gamma": ("log", "identity", "inverse"),
        "inverse_gaussian": ("log", "identity", "inverse"),
        "binomial": ("logit", "probit", "cloglog", "log"),
        "poisson": ("log", "identity", "sqrt"),
        "negative_binomial": ("log", "identity", "sqrt"),
    }

    @classmethod
    def claims(cls, entry: "CandidateSpec") -> bool:
        return True
