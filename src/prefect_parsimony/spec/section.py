"""What every section of a spec shares: no unknown keys, and errors in plain words."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from prefect_parsimony.errors import suggestion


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
        known = list(cls.model_fields)
        unknown = [f"unknown key {key!r}.{suggestion(str(key), known)}" for key in given if key not in known]
        if unknown:
            raise ValueError(f"{' '.join(unknown)} Valid keys: {', '.join(known)}.")
        return given


def explain(error: ValidationError) -> str:
    """One line per mistake, each led by the key it is about."""
    lines = []
    mistakes = error.errors()[:20]
    for mistake in mistakes:
        if any(other is not mistake and other["loc"][: len(mistake["loc"])] == mistake["loc"] for other in mistakes):
            continue  # a list seems too short only because its items have mistakes of their own
        place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in mistake["loc"]).lstrip(".")
        match mistake["type"]:
            case "missing":
                text = "this key is required."
            case "value_error":
                text = mistake["msg"].removeprefix("Value error, ")
            case "literal_error":
                text = f"{str(mistake['input'])[:60]!r} is not valid. Choose {mistake['ctx']['expected']}."
            case "model_type" | "dict_type":
                text = "expected keys with values."
            case "tuple_type" | "list_type":
                text = "expected a list."
            case _:
                text = mistake["msg"].replace("Input should", "the value should").replace("Tuple", "the list") + "."
        lines.append(f"{place}: {text}" if place else text)
    return "\n".join(lines)
