"""The cubic regression spline behind `s(x)`."""

from typing import Any

from prefect_parsimony.core.arrays import Floats
from prefect_parsimony.formulas.expressions import Call


def learn(call: Call, x: Floats) -> dict[str, Any]:
    raise NotImplementedError


def apply(call: Call, x: Floats, learned: dict[str, Any]) -> Floats:
    raise NotImplementedError
