"""A tree ensemble's part of a spec."""

from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field, model_validator

from prefect_parsimony.schema.spec.engine_keys import EngineKeys

if TYPE_CHECKING:
    from prefect_parsimony.engines.base import Engine


class TreeKeys(EngineKeys):
    called = "a tree ensemble"
    is_tunable = True
    takes = frozenset({"family", "simplest_first"})
    links = {
        "gaussian": ("identity",),
        "binomial": ("logit",),
        "poisson": ("log",),
        "negative_binomial": ("log",),
        "multinomial": ("logit",),
    }

    trees: Literal["boosted", "forest"]
    """Gradient-boosted trees, or a forest of extremely randomised trees."""
    rounds: int | None = Field(None, ge=1, le=10_000)
    """The number of trees. By default boosting stops early, and a forest has 100."""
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
        return self

    @classmethod
    def engine(cls) -> "Engine":
        from prefect_parsimony.engines.trees.engine import TreeEngine

        return TreeEngine()
