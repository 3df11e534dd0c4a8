"""`parsimony check`: validate a spec and its data, and state the work ahead, without fitting."""

import argparse
from typing import TYPE_CHECKING

from prefect_parsimony.cli.options import Commands, add_command, add_data, add_spec
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say, show_findings, show_table

if TYPE_CHECKING:
    from prefect_parsimony.schema.spec import Spec


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "check", handle, "validate a spec and its data, and state the work ahead")
    add_spec(parser)
    add_data(parser)


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.schema.spec import Spec

    spec = Spec.load(arguments.spec)

    from prefect_parsimony.reports import check_branding
    from prefect_parsimony.selection.procedure import prepare
    from prefect_parsimony.selection.work.cost import roughly, workload

    check_branding(spec.report, spec.folder)
    if spec.by:
        return _by_segment(spec, arguments.data)
    study = prepare(spec, arguments.data)
    work = workload(study)
    held_out = f", and {study.rows.held_out:,} held out" if study.rows.held_out else ""
    candidates = [f"{work.candidates:,}"] if work.candidates else []
    if work.open_searches:
        candidates.append(f"what searches, paths and averages give (entries: {work.open_searches:,})")
    facts = {
        "Rows": f"{work.rows:,} used of {study.rows.read:,} read{held_out}",
        "Candidates": ", and ".join(candidates),
        "Cross-validation": f"{work.scheme}, {work.folds:,} folds x {work.repeats}, by {work.loss}",
        "Fits": f"about {work.fits:,}",
        "Assessment": f"the whole choice repeated {work.replays:,} times" if work.replays else "none",
        "Time": f"{roughly(work.seconds)}, and a run's start and report beside that",
    }
    show_table([], facts.items())
    show_findings(study.findings)
    say(f"{spec.name} is ready to run.", "bold")
    return Status.DONE


def _by_segment(spec: "Spec", data: str | None) -> int:
    from prefect_parsimony.cli.segments import show_causes
    from prefect_parsimony.production.segments.selecting import failure, study_of
    from prefect_parsimony.production.segments.splitting import split
    from prefect_parsimony.production.segments.summary import in_brief
    from prefect_parsimony.schema.record import Run
    from prefect_parsimony.selection.procedure import read
    from prefect_parsimony.selection.work.cost import roughly, workload

    segments, work, failed, first_error = split(spec, read(spec, data)), [], [], None
    for label in segments.rows:
        table = segments.table_of(label)
        try:
            work.append(workload(study_of(segments, table)))
        except Exception as error:
            first_error = first_error or error
            failed.append(in_brief(label, failure(segments, table, Run.begin(), error)))
    if first_error and not work:
        raise first_error
    rows, replays = [each.rows for each in work], sum(each.replays for each in work)
    facts = {
        "Segments": f"{len(work):,} of {len(segments.rows):,} can run, with {min(rows):,} to {max(rows):,} rows each",
        "Rows": f"{sum(rows):,} used of {len(segments.table.frame):,} read",
        "Fits": f"about {sum(each.fits for each in work):,}",
        "Assessment": f"the whole choice repeated {replays:,} times in all" if replays else "none",
        "Time": f"{roughly(sum(each.seconds for each in work))}, and a run's start and report beside that",
    }
    show_table([], facts.items())
    show_findings(segments.findings)
    show_causes("Would fail", failed, "red")
    say(f"{spec.name} is ready to run.", "bold")
    return Status.DONE
