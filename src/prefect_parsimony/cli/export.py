"""`parsimony export`: a stored model's tables, or the SQL that scores as it does."""

import argparse
from typing import TYPE_CHECKING

from prefect_parsimony.cli.options import Commands, add_command, add_run, model_of
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say
from prefect_parsimony.runtime.imports import uncollected
from prefect_parsimony.schema.dialects import DIALECTS
from prefect_parsimony.schema.errors import DataError, suggestion

if TYPE_CHECKING:
    import pandas as pd

    from prefect_parsimony.production.history import Place
    from prefect_parsimony.production.scoring.batch import AnyModel

DEFAULT_SOURCE = "new_rows"


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "export", handle, "write a stored model's tables, or its SQL")
    add_run(parser)
    parser.add_argument(
        "--out",
        metavar="FILE",
        required=True,
        help="the file to write or replace: .xlsx, .md or .tex for all tables, .csv for one, or .sql",
    )
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--table",
        metavar="NAME",
        action="append",
        default=[],
        help="write only this table, such as `candidates`; a .csv has `coefficients` by default",
    )
    which.add_argument(
        "--out-of-fold",
        metavar="DATA",
        help="write the out-of-fold predictions instead, given the table that the model was fitted on",
    )
    sql = parser.add_argument_group("SQL")
    sql.add_argument("--dialect", choices=DIALECTS, help=f"the database to write for (default: {DIALECTS[0]})")
    sql.add_argument("--from", dest="source", metavar="TABLE", help=f"the table to score (default: {DEFAULT_SOURCE})")


def handle(arguments: argparse.Namespace) -> int:
    with uncollected():
        from prefect_parsimony.cli import sheets
        from prefect_parsimony.production.history import Place
        from prefect_parsimony.production.out_of_fold import out_of_fold

    out = Place.at(arguments.out)
    if out.name.lower().endswith(".sql"):
        sheets.refuse_run_folder(out)
        return _write_sql(arguments, out)
    if arguments.dialect or arguments.source:
        raise DataError("--dialect and --from are for SQL. End the name of --out in .sql, or leave them out.")
    write, model = sheets.tables_writer_to(out, also=[".sql"]), model_of(arguments)
    sheets.refuse_overwriting(out, _sources(model, arguments.out_of_fold))
    if arguments.out_of_fold:
        tables = {"out_of_fold": out_of_fold(model, arguments.out_of_fold)}
    else:
        tables = _asked_for(model.tables(), arguments.table, only_one=not sheets.holds_many(out.name))
    out.write(write(tables))
    say(f"{', '.join(tables)} of {model.name} (version {model.version}): {out}")
    return Status.DONE


def _write_sql(arguments: argparse.Namespace, out: "Place") -> int:
    if arguments.table or arguments.out_of_fold:
        raise DataError("A .sql file holds a query and no tables. Name the table that it scores with --from.")
    model, source = model_of(arguments), arguments.source or DEFAULT_SOURCE
    out.write(f"{model.to_sql(source, dialect=arguments.dialect or DIALECTS[0])}\n".encode())
    say(f"A query that scores {source} as {model.name} (version {model.version}) does: {out}")
    return Status.DONE


def _sources(model: "AnyModel", given: str | None) -> list[str]:
    return [each for each in (given, model.record.data.location if model.record.data else None) if each]


def _asked_for(tables: dict[str, "pd.DataFrame"], names: list[str], *, only_one: bool) -> dict[str, "pd.DataFrame"]:
    tables = {name: table for name, table in tables.items() if len(table)}
    for name in names:
        if name not in tables:
            raise DataError(f"The model has no table {name!r}. It has {', '.join(tables)}.{suggestion(name, tables)}")
    if only_one and len(set(names)) > 1:
        raise DataError("A file of this format holds one table. Name one, or write .xlsx, .md or .tex.")
    if only_one and not names:
        names = ["coefficients" if "coefficients" in tables else "candidates"]
        say(f"A file of this format holds one table. --table chooses among {', '.join(tables)}.")
    return {name: tables[name] for name in names or tables}
