"""The data contract: `data.checks` and a user's own pandera schema."""

from typing import Any

from prefect_parsimony.reading.table import Table
from prefect_parsimony.record.basics import Finding
from prefect_parsimony.spec.data import DataSpec


def breaches(table: Table, options: DataSpec, schema: Any = None) -> list[Finding]:
    return []
