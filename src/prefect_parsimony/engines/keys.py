"""The keys of the package's own engines."""

from pkgutil import resolve_name
from typing import Any, ClassVar

from prefect_parsimony.schema.spec.engine_keys import EngineKeys


class BuiltInKeys(EngineKeys):
    engine_path: ClassVar[str]
    """Within `engines`. Every spec loads all keys, and only the engines that it uses."""

    @classmethod
    def engine(cls) -> Any:
        return resolve_name(f"{__package__}.{cls.engine_path}")()
