"""The likelihoods of classes, by the family's name."""

from prefect_parsimony.engines.categorical.families.base import Family, Point
from prefect_parsimony.engines.categorical.families.multinomial import Multinomial
from prefect_parsimony.engines.categorical.families.ordinal import Ordinal

__all__ = ["FAMILIES", "Family", "Multinomial", "Ordinal", "Point"]

FAMILIES: dict[str, type[Family]] = {"multinomial": Multinomial, "ordinal": Ordinal}
