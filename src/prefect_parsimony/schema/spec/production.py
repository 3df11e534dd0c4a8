"""The `scoring` and `monitoring` sections. They bear on no selection, so no record or fingerprint holds them."""

from typing import Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.spec.checks import Spellings
from prefect_parsimony.schema.spec.data import DataSpec, only_a_name
from prefect_parsimony.schema.spec.section import Names, Section


class SourceSpec(Section):
    """Where a table is and how to read it, in the keys of `data`."""

    source: str | None = None
    """As under `data`."""
    query: str | None = None
    """As under `data`."""
    connection_env: str | None = None
    """As under `data`."""
    connection_block: str | None = None
    """As under `data`."""
    sheet: str | None = None
    """As under `data`."""
    encoding: str | None = None
    """As under `data`."""
    separator: str | None = None
    """As under `data`."""
    header_row: PositiveInt | None = None
    """As under `data`."""
    columns: Names = ()
    """As under `data`."""
    skip_rows: tuple[PositiveInt, ...] = ()
    """As under `data`."""
    decimal: Literal[".", ","] | None = None
    """As under `data`."""
    thousands: Literal[",", ".", " ", "'"] | None = None
    """As under `data`."""
    date_format: str | None = None
    """As under `data`."""
    missing: Spellings = ()
    """Spellings of a missing value, beside those under `data`."""

    @property
    def has_source(self) -> bool:
        return bool(self.source or self.connection_env or self.connection_block)

    def options(self, data: DataSpec) -> DataSpec:
        """For the reader: this source, with what the spec's `data` says of the columns."""
        own = DataSpec.checked({key: getattr(self, key) for key in SourceSpec.model_fields})
        keys = {key: getattr(own, key) for key in SourceSpec.model_fields}
        return data.model_copy(update=keys | {"missing": tuple(dict.fromkeys((*data.missing, *own.missing)))})

    @model_validator(mode="after")
    def _as_under_data(self) -> Self:
        try:
            self.options(DataSpec())
        except SpecError as error:
            raise ValueError(str(error)) from None
        return self


class ScoringSpec(SourceSpec):
    destination: str | None = None
    """A database's SQLAlchemy URL, or a `.csv`, `.tsv` or `.parquet` file. A path starts at the spec's folder."""
    destination_env: str | None = None
    """The name of the environment variable that holds the database's URL, in place of `destination`."""
    destination_block: str | None = None
    """The name of a Prefect SqlAlchemyConnector or Secret block, in place of `destination`."""
    table: str = Field("scores", pattern=r"^[^.\x00]+(\.[^.\x00]+)?$")
    """The database's table, or `schema.table`. It is created if it is not there."""
    level: float = Field(0.95, gt=0, lt=1)
    """The share of new values that the interval from `low` to `high` holds."""
    reasons: int = Field(0, ge=0, le=50)
    """How many of the predictors that did most for each prediction are named, from `reason_1`."""
    shadow: bool = True
    """Also score with a model that waits for approval, and keep a comparison for its reviewer."""
    unchecked: Names = ()
    """Predictors that may differ from the training rows in any way without holding a batch."""

    _names = field_validator("destination_env", "destination_block")(only_a_name)

    @model_validator(mode="after")
    def _one_destination(self) -> Self:
        if sum(map(bool, (self.destination, self.destination_env, self.destination_block))) != 1:
            raise ValueError("set one of `destination`, `destination_env` and `destination_block`.")
        return self


class MonitoringSpec(SourceSpec):
    pass
