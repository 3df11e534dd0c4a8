"""A Tweedie model's part of a spec."""

from typing import TYPE_CHECKING

from prefect_parsimony.engines.keys import BuiltInKeys

if TYPE_CHECKING:
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class TweedieKeys(BuiltInKeys):
    called = "a Tweedie model"
    engine_path = "tweedie.engine:TweedieEngine"
    takes = frozenset({"family", "link", "search"})
    links = {"tweedie": ("log",)}

    @classmethod
    def claims(cls, entry: "CandidateSpec") -> bool:
        return entry.family in cls.links
