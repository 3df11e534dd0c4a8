"""Their part of a spec."""

from prefect_parsimony.spec.engine_keys import EngineKeys


class PenalisedKeys(EngineKeys):
    called = "a penalised model"
