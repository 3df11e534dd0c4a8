"""`parsimony evaluate`: a stored model's measures on a labelled table."""

import argparse

from prefect_parsimony.cli.options import Commands, add_command, add_run, model_of
from prefect_parsimony.cli.reading_options import add_reading, flag, reading_keys
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import complain, say, show_table
from prefect_parsimony.runtime.imports import uncollected
from prefect_parsimony.schema.errors import DataError


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "evaluate", handle, "measure a stored model on a table with known responses")
    add_run(parser)
    parser.add_argument("data", metavar="DATA", help="a file, glob or URL with the predictors and the response")
    parser.add_argument("--out", metavar="FILE", help="also write the measures to this .csv, .xlsx, .md or .tex file")
    parser.add_argument("--segment", metavar="LABEL", help="under `by`, measure only this segment's rows")
    add_reading(parser, "For new data that leaves it open; each stands for its key under a spec's `data`.")


def handle(arguments: argparse.Namespace) -> int:
    with uncollected():
        from prefect_parsimony.cli.sheets import refuse_overwriting, tables_writer_to
        from prefect_parsimony.cli.typesetting import rounded
        from prefect_parsimony.production.history import Place
        from prefect_parsimony.production.models.new_data import as_options
        from prefect_parsimony.schema.record.versions import named

    out = Place.at(arguments.out) if arguments.out else None
    write, model = tables_writer_to(out) if out else None, model_of(arguments)
    try:
        found = model.measure(arguments.data, arguments.segment, **reading_keys(arguments))
    except DataError as error:
        raise DataError(as_options(str(error), flag)) from None
    if out and write:
        refuse_overwriting(out, found.paths)
        out.write(write({"measures": found.table.reset_index()}))
    say(f"{named(model.name, model.version)} on {found.rows:,} rows, with 95% intervals:")
    shown = found.table.map(rounded, na_action="ignore").astype(object).where(found.table.notna(), None)
    show_table(["measure", *shown], shown.itertuples(), numbers=list(shown))
    for each in found.findings:
        complain(as_options(each.message, flag))
    for column, count in found.outside.items():
        complain(f"{column}: {count:,} values are far outside the range that the model was fitted on.")
    return Status.DONE
