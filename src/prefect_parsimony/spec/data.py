"""The `data` section: where the table is, how to read it, and what its columns are for."""

import re

from pydantic import Field

from prefect_parsimony.spec.section import Names, Section


def redact(location: str) -> str:
    """A location without the user-info and the query string of its URLs."""
    return re.sub(r"(?<=://)[^/]*@|\?.*", "", location) if "://" in location else location


class DataSpec(Section):
    source: str | None = None
    """A file, a glob or an fsspec URL. A relative path starts at the spec's folder."""
    id: str | None = None
    """A column that names each row once."""
    group: str | None = None
    """A column whose rows belong together, such as a customer or a site."""
    time: str | None = None
    """A column of dates or numbers that orders the rows."""
    frequency: str | None = None
    """The step between times: `observed`, a number, or a span such as `month` or `2 weeks`."""
    categorical: Names = ()
    """Columns to read as labels, even where they look like numbers."""
    missing: Names = ()
    """Further spellings of a missing value."""
    max_dropped: float = Field(0.1, ge=0, le=1)
    """The largest share of rows that may be lost to missing values."""

    @property
    def checked_columns(self) -> tuple[str, ...]:
        """The columns that `checks` names."""
        return ()

    def without_credentials(self) -> "DataSpec":
        """The section as a record may hold it."""
        return self
