"""`parsimony forecast`: the next times of a series, from a stored model."""

import argparse
import warnings

from prefect_parsimony.cli.options import DEFAULT_OUT, Commands, add_command, add_model, place_of
from prefect_parsimony.cli.reading_options import add_reading, flag, reading_keys
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import complain, say
from prefect_parsimony.runtime.imports import uncollected
from prefect_parsimony.schema.errors import DataError


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "forecast", handle, "write a stored model's forecasts of the next times")
    add_model(parser)
    parser.add_argument(
        "--future", metavar="DATA", help="a table of the next times, with the predictors that the model needs"
    )
    parser.add_argument(
        "--level",
        metavar="SHARE",
        type=float,
        default=0.95,
        help="the share of new values that an interval holds (default: 0.95)",
    )
    add_reading(parser, "For future values that leave it open; each stands for its key under a spec's `data`.")


def handle(arguments: argparse.Namespace) -> int:
    with uncollected():
        from prefect_parsimony.cli.sheets import refuse_overwriting, writer_to
        from prefect_parsimony.production.history import Place
        from prefect_parsimony.production.loading import is_behind, load_model
        from prefect_parsimony.production.models.new_data import as_options
        from prefect_parsimony.schema.record.versions import named

    out = Place.at(arguments.out)
    place = place_of(arguments.run, DEFAULT_OUT)
    write, model = writer_to(out), load_model(place, arguments.version)
    refuse_overwriting(out, [arguments.future] if arguments.future else [])
    try:
        with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
            table = model.forecast(arguments.future, arguments.level, **reading_keys(arguments))
    except DataError as error:
        raise DataError(as_options(str(error), flag).replace("`future`", "--future")) from None
    out.write(write(table))
    for warning in caught or ():
        complain(str(warning.message))
    if is_behind(place, model.version):
        complain("The model is not the latest run's, so the forecasts start where an earlier run's data ended.")
    say(f"{len(table):,} forecasts by {named(model.name, model.version)}: {out}")
    return Status.DONE
