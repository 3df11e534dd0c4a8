"""The series engines' part of a spec."""

import re
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from prefect_parsimony.engines.keys import BuiltInKeys

if TYPE_CHECKING:
    from prefect_parsimony.schema.spec.candidates import CandidateSpec

LONGEST_ETS_SEASON = 400
USUAL_NETWORK = "amazon/chronos-2"
ETS_CODE = re.compile("([AMZ])(N|Ad|A|Z)([NAMZ])")


def _checked_orders(given: Any, usage: str, most: tuple[int, int, int]) -> Any:
    if not (isinstance(given, list) and len(given) == 3 and all(type(order) is int for order in given)):
        raise ValueError(f"write {usage}.")
    if not all(0 <= order <= limit for order, limit in zip(given, most, strict=True)):
        raise ValueError(f"the orders must lie between 0 and {list(most)}.")
    return given


class SeriesKeys(BuiltInKeys):
    takes = frozenset({"family"})
    has_formula: ClassVar[bool | None] = False
    links = {"gaussian": ("identity",), "lognormal": ("identity",)}

    def formulas(self, entry: "CandidateSpec") -> tuple[str, ...]:
        return (entry.formula or "~ 1",)


class ArimaKeys(SeriesKeys):
    called = "an ARIMA model"
    engine_path = "forecasting.engine:ArimaEngine"
    has_formula = None

    arima: Literal["auto"] | tuple[int, int, int]
    """The orders [p, d, q], or auto. A formula gives regressors."""
    seasonal: tuple[int, int, int] | None = None
    """The seasonal orders [P, D, Q]."""
    drift: bool | None = None
    """Add a linear trend. By default fixed orders have none, and auto decides."""

    @field_validator("arima", mode="before")
    @classmethod
    def _are_orders(cls, given: Any) -> Any:
        return given if given == "auto" else _checked_orders(given, "auto, or [p, d, q] as in [0, 1, 1]", (30, 2, 30))

    @field_validator("seasonal", mode="before")
    @classmethod
    def _are_seasonal_orders(cls, given: Any) -> Any:
        usage = "[P, D, Q] as in [0, 1, 1]; the season's length is `data.season`"
        return _checked_orders(given, usage, (4, 2, 4))

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.arima == "auto":
            if self.seasonal:
                raise ValueError("`arima: auto` chooses the seasonal orders too. For none, set `data.season: 1`.")
            if self.drift:
                raise ValueError("`arima: auto` decides on a drift itself. `drift: false` rules one out.")
        elif self.drift and self.arima[1] + (self.seasonal or (0, 0, 0))[1] > 1:
            raise ValueError("two differences remove a drift. Difference once, or leave `drift` out.")
        return self


class EtsKeys(SeriesKeys):
    called = "exponential smoothing"
    engine_path = "forecasting.engine:EtsEngine"

    ets: str
    """auto, or the error (A, M), trend (N, A, Ad) and season (N, A, M), as in AAdN. Z leaves one to the search."""

    @field_validator("ets", mode="before")
    @classmethod
    def _is_a_code(cls, code: Any) -> Any:
        if code != "auto" and not ETS_CODE.fullmatch(str(code)):
            raise ValueError(
                "write auto, or the error (A or M), the trend (N, A or Ad) and the season (N, A or M), as in AAdN. "
                "Z leaves a part to the search."
            )
        if code[0] == "A" and code[-1] == "M":
            raise ValueError(f"a multiplicative season is unstable with additive errors. Write M{code[1:]}.")
        return code


class ThetaKeys(SeriesKeys):
    called = "the theta method"
    engine_path = "forecasting.engine:ThetaEngine"

    theta: Literal[True]
    """Exponential smoothing with half the linear trend, on the seasonally adjusted series."""


class StructuralKeys(SeriesKeys):
    called = "a structural model"
    engine_path = "forecasting.engine:StructuralEngine"
    has_formula = None

    structural: Literal[True]
    """A level, a trend, up to two seasons and special days. A formula gives regressors."""


class PretrainedKeys(SeriesKeys):
    called = "a pretrained model"
    engine_path = "forecasting.engine:PretrainedEngine"
    takes = frozenset()

    pretrained: str
    """A Chronos-2 model on the Hugging Face Hub, such as amazon/chronos-2. It is downloaded when it is first fitted."""
    revision: str | None = Field(None, pattern=r"^\w[\w.-]*$")
    """Its commit, tag or branch. By default the latest, whose commit the stored model keeps."""

    @field_validator("pretrained", mode="before")
    @classmethod
    def _is_a_name(cls, name: Any) -> Any:
        if not (isinstance(name, str) and re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name, re.ASCII)):
            raise ValueError(f"write the model's owner and name, as in {USUAL_NETWORK}.")
        return name
