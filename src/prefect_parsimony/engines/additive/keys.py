"""An additive model's part of a spec. It takes the entries that have an `s()`, or ask for `curves`."""

from typing import TYPE_CHECKING

from prefect_parsimony.engines.glm.keys import GlmKeys
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formula.expressions import Call
from prefect_parsimony.schema.formula.syntax import scan

if TYPE_CHECKING:
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class AdditiveKeys(GlmKeys):
    called = "an additive model"
    engine_path = "additive.engine:AdditiveEngine"

    curves: bool = False
    """Give each numeric term a smooth. A search then takes the column as a line or as a curve."""

    @classmethod
    def claims(cls, entry: "CandidateSpec") -> bool:
        if "curves" in {*(entry.model_extra or {}), *entry.grid}:
            return True
        try:
            expressions = [factor.expression for factor in scan(entry.formula).factors]
        except SpecError:  # the formula awaits its grid, or its fault is reported later
            return False
        return any(isinstance(each, Call) and each.function == "s" for each in expressions)
