"""The part of a spec for models of classes. It takes the entries that name one of its families."""

from typing import TYPE_CHECKING

from prefect_parsimony.engines.keys import BuiltInKeys

if TYPE_CHECKING:
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class CategoricalKeys(BuiltInKeys):
    called = "a model of classes"
    engine_path = "categorical.engine:CategoricalEngine"
    takes = frozenset({"family", "link", "search"})
    links = {"multinomial": ("logit",), "ordinal": ("logit",)}

    @classmethod
    def claims(cls, entry: "CandidateSpec") -> bool:
        return entry.family in cls.links
