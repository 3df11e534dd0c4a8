"""This engine's part of a spec."""

from prefect_parsimony.spec.engine_keys import EngineKeys


class MixedKeys(EngineKeys):
    called = "mixed"
