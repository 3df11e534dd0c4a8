"""Tables that have a column for each period."""

import re

from prefect_parsimony.schema.messages import listing

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_YEAR = r"(19|20)\d\d([-/ ]?[qmw]?\d\d?){0,2}年?"
_PERIOD = re.compile(rf"(?i)(x|f?y|q[1-4]|{_MONTH})?[ -]?{_YEAR}( \[\w+\])?|{_MONTH}([ -]\d\d)?|(\d{{4}}年)?\d\d?月")


def reshaping_advice(headers: list[str]) -> str:
    """How to turn such a table. Empty for any other."""
    if len(periods := [*filter(_PERIOD.fullmatch, headers)]) < 3:
        return ""
    return (
        f"The table has its years or months as columns ({listing(periods, 3)}). Reshape it to one row for each period, "
        "with the period in one column and the value in another, as pandas' melt or a spreadsheet's unpivot does."
    )
