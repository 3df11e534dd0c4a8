"""The databases for which a model can be written as SQL."""

from prefect_parsimony.schema.errors import SpecError, suggestion

DIALECTS = ("postgres", "duckdb", "sqlite")


def dialect_named(name: str) -> str:
    found = str(name).lower().replace("postgresql", "postgres")
    if found not in DIALECTS:
        raise SpecError(f"dialect: {name!r} is not one of {', '.join(DIALECTS)}.{suggestion(found, DIALECTS)}")
    return found
