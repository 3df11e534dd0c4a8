"""The part of a spec for models of classes. It takes the entries that name one of its families."""

from typing import TYPE_CHECKING

from prefect_parsimony.schema.spec.engine_keys import EngineKeys

if TYPE_CHECKING:
    from prefect_parsimony.engines.base import Engine
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class CategoricalKeys(EngineKeys):
    called = "a model of classes"
    takes = frozenset({"family", "link", "search"})
    links = {"multinomial": ("logit",), "ordinal": ("logit",)}

    @classmethod
    def claims(cls, entry: "CandidateSpec") -> bool:
        return entry.family in cls.links

    @classmethod
    def engine(cls) -> "Engine":
        from prefect_parsimony.engines.categorical.engine import CategoricalEngine

        return CategoricalEngine()
