"""The keys of the package's own engines."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar

from prefect_parsimony.schema.spec.engine_keys import EngineKeys

if TYPE_CHECKING:
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class BuiltInKeys(EngineKeys):
    engine_path: ClassVar[str]
    """Within `engines`. Every spec loads all keys, and only the engines that it uses."""

    @classmethod
    def engine(cls) -> Any:
        return resolve_name(f"{__package__}.{cls.engine_path}")()


class FamilyKeys(BuiltInKeys):
    """Of an engine that takes the entries which name one of its families."""

    takes = frozenset({"family", "link", "search"})

    @classmethod
    def claims(cls, entry: "CandidateSpec") -> bool:
        return entry.family in cls.links
