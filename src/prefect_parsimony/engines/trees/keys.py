"""A tree ensemble's part of a spec."""

from typing import Literal, Self

from pydantic import Field, model_validator

from prefect_parsimony.engines.keys import BuiltInKeys


class TreeKeys(BuiltInKeys):
    called = "a tree ensemble"
    engine_path = "trees.engine:TreeEngine"
    is_tunable = True
    takes = frozenset({"family", "simplest_first"})
    links = {
        "gaussian": ("identity",),
        "binomial": ("logit",),
        "poisson": ("log",),
        "negative_binomial": ("log",),
        "multinomial": ("logit",),
    }

    trees: Literal["boosted", "additive", "forest"]
    """Gradient-boosted trees, those that add up curves and a few pairs, or a forest of extremely randomised trees."""
    pairs: int | None = Field(None, ge=0, le=100)
    """How many pairs of terms may interact in additive trees; by default from 10 to 40, as the rows grow."""
    rounds: int | None = Field(None, ge=1, le=10_000)
    """The number of trees. By default boosting stops early, and a forest has 100, or up to 200 when stored."""
    leaves: int | None = Field(None, ge=2, le=10_000)
    """The most leaves of a tree."""
    leaf_rows: int | None = Field(None, ge=1)
    """The fewest rows in a leaf."""
    rate: float | None = Field(None, gt=0, le=1)
    """Boosting's learning rate."""
    column_share: float | None = Field(None, gt=0, le=1)
    """The share of the columns that each split may use."""
    row_share: float | None = Field(None, gt=0, le=1)
    """The share of the rows that each tree is grown on."""

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.rate and self.trees == "forest":
            raise ValueError("`rate` applies only to boosted trees.")
        if self.pairs is not None and self.trees != "additive":
            raise ValueError("`pairs` applies only to additive trees.")
        return self
