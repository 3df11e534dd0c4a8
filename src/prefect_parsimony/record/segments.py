"""What a record says of a selection for each value of a column."""

from prefect_parsimony.record.basics import Part


class Segments(Part):
    by: str
