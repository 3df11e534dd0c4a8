"""The likelihoods of classes, by the family's name."""

from prefect_parsimony.engines.categorical.families.base import ClassFamily, ClassPoint
from prefect_parsimony.engines.categorical.families.multinomial import Multinomial
from prefect_parsimony.engines.categorical.families.ordinal import Ordinal

__all__ = ["FAMILIES", "ClassFamily", "ClassPoint", "Multinomial", "Ordinal"]

FAMILIES: dict[str, type[ClassFamily]] = {"multinomial": Multinomial, "ordinal": Ordinal}
