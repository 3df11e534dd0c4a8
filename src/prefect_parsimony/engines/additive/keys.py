"""Their part of a spec."""

from prefect_parsimony.spec.engine_keys import EngineKeys


class AdditiveKeys(EngineKeys):
    called = "an additive model"
