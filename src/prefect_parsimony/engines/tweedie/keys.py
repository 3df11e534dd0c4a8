"""A Tweedie model's part of a spec."""

from typing import TYPE_CHECKING

from prefect_parsimony.schema.spec.engine_keys import EngineKeys

if TYPE_CHECKING:
    from prefect_parsimony.engines.base import Engine
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class TweedieKeys(EngineKeys):
    called = "a Tweedie model"
    takes = frozenset({"family", "link", "search"})
    links = {"tweedie": ("log",)}

    @classmethod
    def claims(cls, entry: "CandidateSpec") -> bool:
        return entry.family in cls.links

    @classmethod
    def engine(cls) -> "Engine":
        from prefect_parsimony.engines.tweedie.engine import TweedieEngine

        return TweedieEngine()
