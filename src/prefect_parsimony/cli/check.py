"""`parsimony check`: validate a spec and its data, and state the work ahead, without fitting."""

import argparse

from prefect_parsimony.cli.options import Commands, add_command, add_data, add_spec
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say, show_findings, show_table


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "check", handle, "validate a spec and its data, and state the work ahead")
    add_spec(parser)
    add_data(parser)


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.spec import Spec

    spec = Spec.load(arguments.spec)

    from prefect_parsimony.pipeline.cost import workload
    from prefect_parsimony.pipeline.procedure import prepare
    from prefect_parsimony.reports import check_branding

    check_branding(spec.report, spec.folder)
    study = prepare(spec, arguments.data)
    work = workload(study)
    held_out = f", and {study.rows.held_out:,} held out" if study.rows.held_out else ""
    candidates = [f"{work.candidates:,}"] if work.candidates else []
    if work.open_searches:
        candidates.append("those that searches find")
    facts = {
        "Rows": f"{work.rows:,} used of {study.rows.read:,} read{held_out}",
        "Candidates": ", and ".join(candidates),
        "Cross-validation": f"{work.scheme}, {work.folds:,} folds x {work.repeats}, by {work.loss}",
        "Fits": f"about {work.fits:,}",
        "Assessment": f"the whole choice repeated {work.replays:,} times" if work.replays else "none",
    }
    show_table([], facts.items())
    show_findings(study.findings)
    say(f"{spec.name} is ready to run.", "bold")
    return Status.DONE
