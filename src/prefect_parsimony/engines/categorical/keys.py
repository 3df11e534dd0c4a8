"""The part of a spec for models of classes. It takes the entries that name one of its families."""

from prefect_parsimony.engines.keys import FamilyKeys


class CategoricalKeys(FamilyKeys):
    called = "a model of classes"
    engine_path = "categorical.engine:CategoricalEngine"
    links = {"multinomial": ("logit",), "ordinal": ("logit",)}
