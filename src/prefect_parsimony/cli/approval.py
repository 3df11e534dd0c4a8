"""`parsimony approve` and `parsimony reject`: answer a replacement, or a held run's model, that waits."""

import argparse
from functools import partial
from typing import TYPE_CHECKING, Literal

from prefect_parsimony.cli.acts import announce, as_previous, facts_in_force, in_force, renew_index, segmented, turn
from prefect_parsimony.cli.options import (
    Commands,
    add_command,
    add_out,
    add_segments,
    add_signature,
    add_version,
    place_of,
    signature,
)
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say
from prefect_parsimony.schema.errors import ParsimonyError

if TYPE_CHECKING:
    from prefect_parsimony.flows.events import Act
    from prefect_parsimony.production.history import History, SegmentedHistory
    from prefect_parsimony.production.history.ledger import Answer


def add_parser(commands: Commands) -> None:
    approve = add_command(commands, "approve", partial(handle, "approved"), "put a waiting replacement in force")
    reject = add_command(commands, "reject", partial(handle, "rejected"), "turn a waiting replacement down")
    for parser in (approve, reject):
        parser.add_argument("target", metavar="RUN", help="the run that proposed it, or a spec's file or folder")
        which = parser.add_mutually_exclusive_group()
        add_segments(which, "a segment to answer for; repeat it for more")
        which.add_argument("--all", action="store_true", help="under `by`, answer for every segment that waits")
        add_version(parser, "the version that you answer for")
        add_signature(parser)
        add_out(parser)
    approve.add_argument("--override-hold", action="store_true", help="approve it although its run was held")
    reject.set_defaults(override_hold=False)


def handle(verdict: Literal["approved", "rejected"], arguments: argparse.Namespace) -> int:
    from prefect_parsimony.production.history.ledger import Answer
    from prefect_parsimony.schema.messages import listing
    from prefect_parsimony.schema.record.versions import named, proposal_of

    by, reason = signature(arguments)
    # The run is fixed before the wait for the lock, so that nobody approves a proposal they have not seen.
    history, run_id, names_version = _meant(arguments)
    answer, version = Answer(verdict, by, reason, run_id, names_version, arguments.override_hold), proposal_of(run_id)
    with turn(history):
        before, labels = facts_in_force(history), list[str]()
        if segments := segmented(history, arguments.segment):
            labels = list(segments.rule(answer, _labels(segments, arguments, answer)))
            what, facts = named(f"the models of {len(labels):,} segments of {segments.by}", version), {}
            say(f"{by} {verdict} the version {version} for {segments.by} {listing(labels)}.")
            _show_rest(segments, labels)
        else:
            model = history.rule(answer).model
            what, facts = named(model, version), {"pending": model}
            say(f"{by} {verdict} {what}.")
        say(in_force(history, history.runs()))
        after = facts_in_force(history, labels)
        renew_index(history)
    facts = facts | {"pending_version": version} if verdict == "rejected" else as_previous(before)
    where = {"run": run_id, "folder": (history.place / run_id).location}
    act: Act = "approval" if verdict == "approved" else "rejection"
    announce(history, act, message=f"{by} {verdict} {what}: {reason}", **where, **after, **facts)
    return Status.DONE


def _meant(arguments: argparse.Namespace) -> tuple["History", str, bool]:
    """The history, the run whose proposal is answered, and whether the command named it."""
    from prefect_parsimony.production.history import History, StoredRun, is_run
    from prefect_parsimony.production.history.loading import with_version
    from prefect_parsimony.schema.record.versions import proposal_of, run_of

    place, version = with_version(place_of(arguments.target, arguments.out), arguments.version)
    if is_named := is_run(place):
        run = StoredRun.open(place)
        history, run_id = History(run.place.parent), run.id
    else:
        history = History(place)
        run_id = history.latest_selected().id if version is None else run_of(version)
        if not any(run.id == run_id for run in history.runs()):
            raise history.no_such(str(version))
    if version not in (None, proposal_of(run_id)):
        raise ParsimonyError(f"{version} is not a proposal of the run {run_id}. That would be {proposal_of(run_id)}.")
    return history, run_id, is_named or version is not None


def _labels(segments: "SegmentedHistory", arguments: argparse.Namespace, answer: "Answer") -> list[str]:
    """Nobody answers for a segment without saying so, and an approval of all overrides no hold unless it says so."""
    from prefect_parsimony.schema.messages import listing

    if arguments.segment:
        return list(arguments.segment)
    if not (waiting := segments.waiting()):
        raise ParsimonyError(f"No replacement waits for approval in {segments.history.place}.")
    if not arguments.all:
        raise ParsimonyError(f"These segments of {segments.by} wait: {listing(waiting)}. Give --segment, or --all.")
    takes_held = answer.verdict == "rejected" or answer.override_hold
    return [label for label, run in waiting.items() if takes_held or not run.held] or list(waiting)


def _show_rest(segments: "SegmentedHistory", answered: list[str]) -> None:
    from prefect_parsimony.schema.messages import listing

    left = {label: run.held for label, run in segments.waiting().items() if label not in answered}
    if left:
        say(f"Still waiting: {listing(left)}.")
    if held := [label for label in left if left[label]]:
        say(f"Approving these takes --override-hold, since they are held: {listing(held)}.")
