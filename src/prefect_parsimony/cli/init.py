"""`parsimony init`: write a first spec for a table."""

import argparse
from pathlib import Path

from prefect_parsimony.cli.options import Commands, add_command
from prefect_parsimony.cli.reading_options import add_reading, reading_keys
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError

DEFAULT_OUT = "spec.yaml"
_FOR_FORECASTS = ("sum_by", "hierarchy", "holidays", "pretrained")
_ROLES = ("group", "time", "exposure", "weights", "status", "by")


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "init", handle, "write a first spec for a table")
    parser.add_argument("data", metavar="DATA", help="a file, glob or URL")
    parser.add_argument("--response", metavar="COLUMN", required=True, help="the column to model")
    parser.add_argument(
        "--out", metavar="FILE", default=DEFAULT_OUT, help=f"the spec to write (default: {DEFAULT_OUT})"
    )
    parser.add_argument("--group", metavar="COLUMN", help="a column whose rows belong together, such as a subject")
    parser.add_argument("--time", metavar="COLUMN", help="a column that orders the rows, or several as in year,month")
    parser.add_argument("--exposure", metavar="COLUMN", help="a column to which the response is proportional")
    parser.add_argument("--weights", metavar="COLUMN", help="a column of prior weights")
    parser.add_argument("--status", metavar="COLUMN", help="a column that says whose time, the response, is censored")
    parser.add_argument("--by", metavar="COLUMN", help="a column for each of whose values a model is chosen")
    parser.add_argument("--horizon", metavar="H", type=int, help="forecast this many steps ahead")
    parser.add_argument("--sum-by", metavar="STEP", help="add a log up by hour, day, week, month, quarter or year")
    parser.add_argument("--hierarchy", metavar="COLUMN,COLUMN", help="columns that group the series, for their totals")
    parser.add_argument("--holidays", metavar="CODE", help="allow for these public holidays, as in US or DE-BY")
    parser.add_argument("--pretrained", action="store_true", help="add Chronos-2 to the forecast; it needs an extra")
    parser.add_argument("--classes", action="store_true", help="the response's numbers name classes")
    parser.add_argument("--goal", choices=("predict", "explain"), default="predict", help="(default: predict)")
    parser.add_argument(
        "--interpretable", action="store_true", help="choose only among models that add up effects which can be drawn"
    )
    parser.add_argument(
        "--monotone",
        metavar="COLUMN=WAY",
        nargs="+",
        action="extend",
        help="the prediction may only be `increasing` or `decreasing` in this column",
    )
    parser.add_argument("--force", action="store_true", help="replace that file if it exists")
    add_reading(parser, "For a source that leaves it open; each sets its key under `data`.")


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.schema.redaction import redact
    from prefect_parsimony.schema.spec.data import DataSpec

    out = Path(arguments.out).expanduser()
    if out.exists() and not arguments.force:
        raise SpecError(f"{out} already exists. Choose another file with --out, or replace it with --force.")
    if arguments.horizon is not None and not 1 <= arguments.horizon <= limits.HORIZON:
        raise SpecError(f"--horizon counts steps, from 1 to {limits.HORIZON:,}.")
    if arguments.horizon and arguments.weights:
        raise SpecError("A model of a series takes no weights. Leave --weights or --horizon out.")
    if not arguments.horizon and (option := next((key for key in _FOR_FORECASTS if getattr(arguments, key)), "")):
        raise SpecError(f"--{option.replace('_', '-')} is for forecasts, so pass --horizon too.")
    hierarchy = arguments.hierarchy.split(",") if arguments.hierarchy else []
    if arguments.status and (arguments.horizon or arguments.weights or arguments.exposure or arguments.classes):
        raise SpecError("--status does not go with --horizon, --weights, --exposure or --classes.")
    options = DataSpec.checked({"sum_by": arguments.sum_by, "holidays": arguments.holidays} | reading_keys(arguments))

    from prefect_parsimony.init.candidates import Wishes
    from prefect_parsimony.init.directions import directions_of
    from prefect_parsimony.init.source import source_of
    from prefect_parsimony.init.survey import survey
    from prefect_parsimony.init.writing import guesses, name_for, spec_text

    given = {role: column for role in _ROLES if (column := getattr(arguments, role))}
    found = survey(arguments.data, arguments.response, options, given, arguments.horizon, arguments.classes, hierarchy)
    source = source_of(arguments.data, out.parent, is_database=bool(options.query))
    name = name_for(redact(arguments.data), found.response) if out.stem == Path(DEFAULT_OUT).stem else None
    wishes = Wishes(
        arguments.goal, arguments.interpretable, directions_of(arguments.monotone or (), found), arguments.pretrained
    )
    text = spec_text(found, source.keys, options, wishes, name)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(text, encoding="utf-8")
    except OSError as error:
        raise SpecError(f"Cannot write {out}: {error.strerror}.") from None
    say(text)
    for guess in guesses(found, wishes):
        say(guess, "yellow")
    if source.advice:
        say(source.advice, "yellow")
    say(f"Wrote {out}. Next: parsimony run {out}", "bold")
    return Status.DONE
