"""What every section of a spec shares: no unknown keys, and errors in plain words."""

from typing import Annotated, Any, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import suggestion


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        hide_input_in_errors=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known = cls.known_keys()
        if unknown := [cls._complaint(str(key)) for key in given if key not in known]:
            raise ValueError(f"{' '.join(unknown[:10])} Valid keys: {', '.join(known)}.")
        # A key with nothing after it, as when its lines are commented out, takes its default.
        return {key: _plain(value) for key, value in given.items() if value is not None}

    @classmethod
    def known_keys(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @classmethod
    def _complaint(cls, key: str) -> str:
        if ")" in key:
            return f"unknown key {key!r}. Between braces, quote a formula that holds a comma."
        for name, field in cls.model_fields.items():
            inner = (get_args(field.annotation) or [field.annotation])[0]
            if key in getattr(inner, "model_fields", ()):
                return f"unknown key {key!r}. It belongs under `{name}`."
        return f"unknown key {key!r}.{suggestion(key, cls.known_keys())}"


def _plain(value: Any, depth: int = 0) -> Any:
    """Python callers pass tuples, ranges and NumPy values where YAML has lists and numbers."""
    if depth > limits.SPEC_DEPTH:
        raise ValueError(f"it is nested more than {limits.SPEC_DEPTH} levels deep.")
    if isinstance(value, dict):
        return {key: _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item, depth + 1) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def explain(error: ValidationError) -> str:
    """One line per mistake, each led by the key it is about."""
    lines = []
    mistakes = error.errors()[:20]
    for mistake in mistakes:
        if any(other is not mistake and other["loc"][: len(mistake["loc"])] == mistake["loc"] for other in mistakes):
            continue  # a list seems too short only because its items have mistakes of their own
        parts = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in mistake["loc"] if part != "")
        place = "".join(parts).lstrip(".")
        match mistake["type"]:
            case "missing":
                text = "this key is required."
            case "value_error":
                text = mistake["msg"].removeprefix("Value error, ")
            case "literal_error":
                text = f"{str(mistake['input'])[:60]!r} is not valid. Choose {mistake['ctx']['expected']}."
            case "model_type" | "dict_type":
                text = "expected keys with values" + (", as in `- formula: y ~ x`." if place.endswith("]") else ".")
            case "tuple_type" | "list_type":
                text = "expected a list."
            case _:
                text = mistake["msg"].replace("Input should", "the value should").replace("Tuple", "the list") + "."
        lines.append(f"{place}: {text}" if place else text)
    return "\n".join(lines)


def one_of(name: str | None, choices: list[str]) -> str | None:
    """For a validator of a key whose values are registered."""
    if name is not None and name not in choices:
        raise ValueError(f"{name[:60]!r} is not valid. Choose {', '.join(map(repr, choices[:-1]))} or {choices[-1]!r}.")
    return name
