"""The spec as a report prints it."""

import io
from typing import Any

from ruamel.yaml import YAML

from prefect_parsimony.reports.digits import clip
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.spec import Spec

SPEC_LINES = 60


def spec_text(values: dict[str, Any]) -> str:
    """The spec as YAML, without the keys that were left at their defaults."""
    try:
        values = Spec.load(values).model_dump(mode="json", exclude_defaults=True, exclude={"report"}, by_alias=True)
    except SpecError:  # written by another version: show it whole
        values = {key: value for key, value in values.items() if key != "report"}
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style, yaml.width, yaml.sort_base_mapping_type_on_output = None, 100_000, False  # type: ignore[assignment]
    yaml.dump(
        {key: value[:SPEC_LINES] if isinstance(value, list) else value for key, value in values.items()},
        text := io.StringIO(),
    )
    lines = [clip(line, 240) for line in text.getvalue().splitlines()]
    return "\n".join([*lines[:SPEC_LINES], "…"] if len(lines) > SPEC_LINES else lines)
