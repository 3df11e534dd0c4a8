"""A Tweedie model's part of a spec."""

from prefect_parsimony.engines.keys import FamilyKeys


class TweedieKeys(FamilyKeys):
    called = "a Tweedie model"
    engine_path = "tweedie.engine:TweedieEngine"
    links = {"tweedie": ("log",)}
