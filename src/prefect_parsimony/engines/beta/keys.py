"""A beta regression's part of a spec."""

from prefect_parsimony.engines.keys import FamilyKeys


class BetaKeys(FamilyKeys):
    called = "a beta regression"
    engine_path = "beta.engine:BetaEngine"
    links = {"beta": ("logit",)}
