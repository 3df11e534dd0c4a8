"""The Jinja environment. A user's template runs in it, so it offers values and nothing that reaches further."""

from functools import cache
from typing import Any

from jinja2 import PackageLoader, StrictUndefined
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment, SecurityError
from pydantic import BaseModel

from prefect_parsimony.reports import digits
from prefect_parsimony.schema.formula.spelling import plain, without_relevel


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**"})

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        if isinstance(obj, BaseModel):  # its methods can read files, and `Record.table` leads to ones that write them
            return attr in type(obj).model_fields
        return super().is_safe_attribute(obj, attr, value)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if not (isinstance(left, int | float) and isinstance(right, int | float)):
            raise SecurityError(f"{operator} applies only to numbers")
        return super().call_binop(context, operator, float(left) if operator == "**" else left, right)


@cache
def environment() -> ImmutableSandboxedEnvironment:
    sandbox = _Sandbox(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    del sandbox.globals["lipsum"], sandbox.filters["random"]  # the same record must give the same page
    for shown in (digits.clip, digits.fixed, digits.number, digits.p_value, digits.score, digits.share):
        sandbox.filters[shown.__name__] = shown
    sandbox.filters |= {
        "amount": digits.amount,
        "percent": digits.percent,
        "headline": digits.headline,
        "columns": digits.columns,
    }
    sandbox.filters |= {"plain": plain, "without_relevel": without_relevel}
    sandbox.tests["noise"] = digits.is_noise
    return sandbox
