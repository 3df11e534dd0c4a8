"""Running a pandera schema so that nothing can switch it off."""

from typing import Any

import pandas as pd
from pandera.config import ValidationDepth, config_context
from pandera.errors import SchemaErrors

_COLUMNS = ["schema_context", "column", "check", "check_number", "failure_case", "index"]


def failures(schema: Any, frame: pd.DataFrame) -> pd.DataFrame:
    """Every failure case at once; no rows if the frame is valid."""
    with config_context(validation_enabled=True, validation_depth=ValidationDepth.SCHEMA_AND_DATA):
        try:
            schema.validate(frame, lazy=True)
        except SchemaErrors as errors:
            return pd.DataFrame(errors.failure_cases)
    return pd.DataFrame(columns=_COLUMNS)
