"""This engine's part of a spec."""

from prefect_parsimony.spec.engine_keys import EngineKeys


class ArimaKeys(EngineKeys):
    called = "arima"


class EtsKeys(EngineKeys):
    called = "ets"


class ThetaKeys(EngineKeys):
    called = "theta"
