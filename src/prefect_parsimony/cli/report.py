"""`parsimony report`: render a record again."""

import argparse
from pathlib import Path

from prefect_parsimony.cli.options import Commands, add_command
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import complain, say
from prefect_parsimony.schema.errors import DataError


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "report", handle, "render a run's reports again, from its record alone")
    parser.add_argument("run", metavar="RUN", help="a run folder, or a record's JSON file")
    parser.add_argument(
        "--out", metavar="DIR", required=True, help="the folder in which to write report.html and report.pdf"
    )
    parser.add_argument(
        "--spec", metavar="SPEC", help="use this spec's `report` section, such as its title or language"
    )
    parser.add_argument(
        "--include",
        metavar="PART",
        nargs="+",
        choices=("signoff", "review", "glossary"),
        default=[],
        help="add these parts: signoff, review (the appendix for a model-risk review), glossary",
    )
    parser.add_argument("--segment", metavar="LABEL", help="under `by`, the segment to report on in full")


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.production.history import Place, StoredRun
    from prefect_parsimony.production.history.run_folder import HTML, MANIFEST, PDF
    from prefect_parsimony.production.storage.files import DECISION, decode
    from prefect_parsimony.schema.record import Record
    from prefect_parsimony.schema.spec import Spec

    given, out = Place.at(arguments.run), Place.at(arguments.out)
    file = given if given.name.endswith(".json") else given / DECISION
    run = StoredRun.open(file) if file.name == DECISION and (file.parent / MANIFEST).exists() else None
    content = run.read(DECISION) if run else file.read()
    if content is None:
        raise DataError(f"There is no record at {file}. `parsimony history` lists the runs.")
    if (out / MANIFEST).exists():
        raise DataError(f"{out} is a run folder, and a run is never changed. Choose another --out.")
    record, folder = decode(Record, content, file), Path(run.provenance.folder) if run else None
    if arguments.segment is not None:
        if not (run and record.segments):
            raise DataError("--segment needs the folder of a run under `by`.")
        parts = run.segments()
        label = record.segments.label(arguments.segment)
        if label not in parts:
            raise DataError("That series is closed or new, so it has no model and no report of its own.")
        if not parts[label].own:
            say(f"This run did not work on the segment. The report is of the run {parts[label].described.id}.")
        content, record = parts[label].described.read(DECISION), parts[label].described.record()
    if arguments.spec:
        spec = Spec.load(arguments.spec)
        look = (record.spec or {}) | {"report": spec.report.model_dump(mode="json")}
        record, folder = record.model_copy(update={"spec": look}), spec.folder

    from prefect_parsimony.reports import PdfUnavailable, render_html, render_pdf
    from prefect_parsimony.reports.segments import titled_for, waiting_records

    if arguments.segment is not None:
        record = titled_for(record, label)
    html = render_html(record, folder=folder, include=arguments.include)
    (out / HTML).write(html.encode())
    say(f"Report: {out / HTML}")
    if run and record.segments:
        for name, segment in waiting_records(run.record()):
            (out / name).write(render_html(segment, folder=folder, include=arguments.include).encode())
    try:
        (out / PDF).write(render_pdf(html, content))
        say(f"Report: {out / PDF}")
    except PdfUnavailable as error:
        complain(str(error))
    return Status.DONE
