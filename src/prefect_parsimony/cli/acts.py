"""The work of the commands that change a history. A job without `by` is one segment to them."""

import argparse
import getpass
from collections.abc import Callable
from contextlib import AbstractContextManager

from prefect_parsimony.cli.options import place_of
from prefect_parsimony.cli.terminal import complain, say
from prefect_parsimony.production.history import (
    AnotherJob,
    History,
    Provenance,
    Snapshot,
    StorageError,
    StoredRun,
    acts,
)
from prefect_parsimony.production.history.run_folder import is_run, with_version
from prefect_parsimony.reports.index import refresh_index
from prefect_parsimony.schema.errors import ParsimonyError
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.record.versions import proposal_of, run_of
from prefect_parsimony.schema.spec import Spec


def turn(history: History) -> AbstractContextManager[None]:
    return history.locked(lambda: say("Waiting for a run of this spec to end..."))


def rule(arguments: argparse.Namespace) -> None:
    signature = _signature(arguments)
    # The run is fixed before the wait for the lock, so that nobody approves a proposal they have not seen.
    history, answer = _answer(arguments)
    with turn(history):
        before = Snapshot.of(history)
        labels = before.labels(arguments.segment) or _all_that_wait(before, answer, arguments.all)
        rulings = acts.rule(before, labels, answer, signature)
        say(f"{acts.describe_rulings(before, rulings, with_labels=True)}.")
        after = Snapshot.of(history)
        if after.waiting:
            say(f"Still waiting: {listing(after.waiting)}.")
        if held := [label for label, run in after.waiting.items() if run.held]:
            say(f"Approving these takes --override-hold, since they are held: {listing(held)}.")
        _conclude(after)

    from prefect_parsimony.flows.acts import announce_ruling  # it loads Prefect, which a refused act never needs

    _announce("approval" if answer.verdict == "approved" else "rejection", announce_ruling, before, after, rulings)


def roll_back(arguments: argparse.Namespace) -> None:
    signature, (history, to) = _signature(arguments), _destination(arguments)
    # Fixed before the wait for the lock, so that nobody undoes a run they have not seen.
    seen = Snapshot.of(history)
    seen.whole.require_in_force()
    with turn(history):
        before = Snapshot.of(history)
        if before.version != seen.version:
            raise StorageError(f"The model in force in {history.place} has just changed. See `parsimony history`.")
        labels, waiting = before.labels(arguments.segment), before.waiting
        restoration = acts.roll_back(before, labels, to, signature)
        restored = restoration.rollbacks
        say(f"{acts.describe_rollbacks(before, restored, with_labels=True)}.")
        if void := {label: each.manifest.pending for label, each in waiting.items() if label in restored}:
            say(f"The proposal of {before.describe(void, proposal_of(before.latest.id), with_labels=True)} is void.")
        if not labels and (rest := [label for label in before.in_force if label not in restored]):
            say(f"These stay as they are, since that run left them the same model or none: {listing(rest)}.")
        _conclude(after := Snapshot.of(history))
        say("The next model will wait for approval.")

    from prefect_parsimony.flows.acts import announce_rollback

    _announce("rollback", announce_rollback, before, after, restoration)


def claim(arguments: argparse.Namespace) -> None:
    signature, spec = _signature(arguments), Spec.load(arguments.spec)
    history, provenance = History.of(spec.name, arguments.out), Provenance.of(spec, None)
    history.ledger().require_in_force()
    with turn(history):
        try:
            history.claim(spec, provenance)
        except AnotherJob:
            acts.hand_over(Snapshot.of(history), spec, provenance, signature)
            handed = f"{signature.author} handed {history.place} to {arguments.spec}."
            say(f"{handed} Its next run may replace the model in force.")
        else:
            say(f"{history.place} is this spec's history already.")
        _conclude(Snapshot.of(history))


def _answer(arguments: argparse.Namespace) -> tuple[History, acts.Answer]:
    place, version = with_version(place_of(arguments.target, arguments.out), arguments.version)
    if is_named := is_run(place):
        run = StoredRun.open(place)
        history, run_id = History(run.place.parent), run.id
    else:
        snapshot = Snapshot.of(history := History(place))
        run_id = snapshot.latest.id if version is None else run_of(version)
        if not any(run.id == run_id for run in snapshot.whole.runs):
            raise snapshot.whole.no_such(str(version))
    if version not in (None, proposal_of(run_id)):
        raise ParsimonyError(f"{version} is not a proposal of the run {run_id}. That would be {proposal_of(run_id)}.")
    return history, acts.Answer(arguments.verdict, run_id, is_named or version is not None, arguments.override_hold)


def _all_that_wait(snapshot: Snapshot, answer: acts.Answer, are_meant: bool) -> list[str]:
    """Nobody answers for a segment without saying so."""
    if (waiting := snapshot.waiting) and not are_meant:
        raise ParsimonyError(f"These segments of {snapshot.by} wait: {listing(waiting)}. Give --segment, or --all.")
    return acts.all_that_wait(snapshot, answer)


def _destination(arguments: argparse.Namespace) -> tuple[History, acts.Earlier]:
    place, version = with_version(place_of(arguments.target, arguments.out), arguments.version)
    if sum(map(bool, (is_run(place), arguments.to, version))) > 1:
        raise ParsimonyError("Name the run once: as its folder, or as a spec with --to or --version.")
    if is_run(place):
        run = StoredRun.open(place)
        return History(run.place.parent), acts.Earlier(run.id)
    return History(place), acts.Earlier(arguments.to, version)


def _conclude(snapshot: Snapshot) -> None:
    say(snapshot.describe_in_force())
    for fault in refresh_index(snapshot.history):
        complain(fault)


def _announce(act: str, announce: Callable[..., None], *what: object) -> None:
    from prefect_parsimony.flows import server

    if not server.is_configured():
        return
    try:
        with server.connected() as client:
            announce(client, *what)
    except ParsimonyError as error:
        complain(f"The {act} stands, but its event was not sent. {error}")


def _signature(arguments: argparse.Namespace) -> acts.Signature:
    author, reason = acts.as_typed(arguments.author or _login()), acts.as_typed(arguments.reason)
    if not (author and reason):
        raise ParsimonyError("The history records who and why, so give both --by and --reason in words.")
    return acts.Signature(author, reason)


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return ""
