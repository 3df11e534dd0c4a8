"""The record of a run: everything that a report shows and a replay compares, and no row of the data."""

from prefect_parsimony.schema.record.whole import FORMAT_VERSION, Record, Run

__all__ = ["FORMAT_VERSION", "Record", "Run"]
