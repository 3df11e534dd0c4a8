"""What a record says of the chosen model's effects, and of its errors in the reader's units."""

from prefect_parsimony.record.basics import Part


class Explanation(Part):
    pass
