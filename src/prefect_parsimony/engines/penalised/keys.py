"""The penalised models' part of a spec."""

from string import Template
from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field, model_validator

from prefect_parsimony.engines.keys import BuiltInKeys

if TYPE_CHECKING:
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class PenalisedKeys(BuiltInKeys):
    called = "a penalised model"
    engine_path = "penalised.engine:PenalisedEngine"
    takes = frozenset({"family", "link"})
    links = {"gaussian": ("identity",), "lognormal": ("identity",), "binomial": ("logit",), "poisson": ("log",)}

    penalty: Literal["lasso", "ridge", "elastic_net"]
    """Shrink the coefficients. Without `lambda`, each step of a path is a candidate."""
    strength: float | None = Field(None, alias="lambda", gt=0)
    """The strength of the penalty, as in glmnet."""
    alpha: float | None = Field(None, ge=0, le=1)
    """The lasso's share of an elastic net's penalty, as in glmnet; 0.5 by default."""

    @model_validator(mode="after")
    def _alpha_mixes(self) -> Self:
        if self.alpha is not None and self.penalty != "elastic_net":
            raise ValueError("`alpha` applies only to `penalty: elastic_net`. The strength of a penalty is `lambda`.")
        return self

    @classmethod
    def claims(cls, entry: "CandidateSpec") -> bool:
        """A grid's key may have any of these names and be only a placeholder in a formula."""
        in_grid = "penalty" in entry.grid and "penalty" not in Template(entry.formula).get_identifiers()
        return in_grid or bool({"penalty", "lambda"} & set(entry.model_extra or {}))
