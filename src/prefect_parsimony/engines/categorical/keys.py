"""This engine's part of a spec."""

from prefect_parsimony.spec.engine_keys import EngineKeys


class CategoricalKeys(EngineKeys):
    called = "categorical"
