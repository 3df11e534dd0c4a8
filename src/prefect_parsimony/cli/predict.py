"""`parsimony predict`: apply a stored model to a table."""

import argparse

from prefect_parsimony.cli.options import Commands, add_command, add_model, model_of
from prefect_parsimony.cli.reading_options import add_reading, flag, reading_keys
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import complain, say
from prefect_parsimony.runtime.imports import uncollected
from prefect_parsimony.schema.errors import DataError


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "predict", handle, "add a stored model's predictions to a table")
    add_model(parser)
    parser.add_argument("data", metavar="DATA", help="a file, glob or URL with the rows to predict for")
    parser.add_argument(
        "--level",
        metavar="SHARE",
        type=float,
        help="add `low` and `high`, an interval that holds this share of new values, such as 0.9",
    )
    parser.add_argument(
        "--reasons",
        metavar="N",
        type=int,
        default=0,
        help="add `reason_1` to `reason_N`, the predictors that did most for each prediction",
    )
    add_reading(parser, "For new data that leaves it open; each stands for its key under a spec's `data`.")


def handle(arguments: argparse.Namespace) -> int:
    with uncollected():
        from prefect_parsimony.cli.sheets import refuse_overwriting, writer_to
        from prefect_parsimony.production.history import Place
        from prefect_parsimony.production.models.new_data import as_options
        from prefect_parsimony.production.models.reasons import Reasons
        from prefect_parsimony.schema.record.versions import named

    out = Place.at(arguments.out)
    write, model = writer_to(out), model_of(arguments)
    try:
        predictions = model.apply(
            arguments.data, arguments.level, why=Reasons.of(arguments.reasons), **reading_keys(arguments)
        )
    except DataError as error:
        raise DataError(as_options(str(error), flag)) from None
    refuse_overwriting(out, predictions.paths)
    table, added = predictions.rows, predictions.table
    if taken := added.columns.intersection(table.columns).tolist():
        raise DataError(f"The data has a column called {taken[0]!r} already. Rename it, so that it is not lost.")
    out.write(write(table.assign(**{name: column.array for name, column in added.items()})))
    for found in predictions.findings:
        complain(as_options(found.message, flag))
    for column, count in predictions.outside.items():
        complain(
            f"{column}: {count:,} of {len(table):,} values are far outside the range that the model was fitted on."
        )
    if blank := int(predictions.values.isna().sum()):
        complain(
            f"{blank:,} of {len(table):,} rows have no prediction, since a value or a model is missing or, in a "
            "forecast, the model was fitted on their times."
        )
    say(f"{len(table) - blank:,} predictions by {named(model.name, model.version)}: {out}")
    return Status.DONE
