"""The part of an engine that a spec needs: its keys, and which entries are its own."""

from typing import TYPE_CHECKING, Any, ClassVar

from prefect_parsimony.schema import plugins
from prefect_parsimony.schema.spec.section import Section

if TYPE_CHECKING:
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class EngineKeys(Section):
    """A subclass's fields are further keys of an entry. Its module should import nothing numerical."""

    called: ClassVar[str]
    """What a message calls its models, as in "does not apply to an estimator"."""
    takes: ClassVar[frozenset[str]] = frozenset()
    """Which of `family`, `link`, `estimator`, `params`, `simplest_first` and `search` apply."""
    has_formula: ClassVar[bool | None] = True
    """None if it may have one or not."""
    is_tunable: ClassVar[bool] = False
    """Whether a grid may give ranges for its settings."""
    links: ClassVar[dict[str, tuple[str, ...]]] = {}
    """Its families, each with its links, the default first."""

    @classmethod
    def engine(cls) -> Any:
        """Its `Engine`, which is imported here because that loads the numerical libraries."""
        raise NotImplementedError

    @classmethod
    def claims(cls, entry: "CandidateSpec") -> bool:
        """By default, an entry that sets one of its keys."""
        return bool(set(cls.known_keys()) & {*(entry.model_extra or {}), *entry.grid})

    def references(self) -> tuple[str, ...]:
        """The names of other entries that it is built from."""
        return ()

    def formulas(self, entry: "CandidateSpec") -> tuple[str, ...]:
        """The formula of the fixed terms, and then those of any other terms that the model uses."""
        return (entry.formula,)


def all_keys() -> list[type[EngineKeys]]:
    """Of every engine, in the order in which they may claim an entry."""
    return [plugins.load("engines", name) for name in plugins.registered("engines")]
