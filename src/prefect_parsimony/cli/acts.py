"""The work of the commands that change a history. A job without `by` is one segment to them."""

import argparse
import getpass
from collections.abc import Collection
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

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
from prefect_parsimony.production.history.snapshot import WHOLE
from prefect_parsimony.reports.index import refresh_index
from prefect_parsimony.schema.errors import ParsimonyError
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.record.versions import named, proposal_of, run_of
from prefect_parsimony.schema.segment_names import event_facts
from prefect_parsimony.schema.spec import Spec

if TYPE_CHECKING:
    from prefect_parsimony.flows.events import Act


def turn(history: History) -> AbstractContextManager[None]:
    return history.locked(lambda: say("Waiting for a run of this spec to end..."))


def rule(arguments: argparse.Namespace) -> None:
    signature = _signature(arguments)
    # The run is fixed before the wait for the lock, so that nobody approves a proposal they have not seen.
    history, answer = _answer(arguments)
    version, did = proposal_of(answer.run), f"{signature.author} {answer.verdict}"
    with turn(history):
        before = Snapshot.of(history)
        previous = _as_previous(before)
        labels = before.labels(arguments.segment) or _all_that_wait(before, answer, arguments.all)
        names = {label: ruling.model for label, ruling in acts.rule(before, labels, answer, signature).items()}
        say(f"{did} {before.describe(names, version, with_labels=True)}.")
        after = Snapshot.of(history)
        if after.waiting:
            say(f"Still waiting: {listing(after.waiting)}.")
        if held := [label for label, run in after.waiting.items() if run.held]:
            say(f"Approving these takes --override-hold, since they are held: {listing(held)}.")
        _conclude(after)
    message = f"{did} {before.describe(names, version)}: {signature.reason}"
    facts = {"message": message, "run": answer.run, "folder": (history.place / answer.run).location}
    if answer.verdict == "approved":
        _announce(after, "approval", names, **facts, **previous)
    else:
        pending = {} if before.by else {"pending": names[WHOLE]}
        _announce(after, "rejection", names, **facts, **pending, pending_version=version)


def roll_back(arguments: argparse.Namespace) -> None:
    signature, (history, to) = _signature(arguments), _destination(arguments)
    # Fixed before the wait for the lock, so that nobody undoes a run they have not seen.
    seen = Snapshot.of(history)
    seen.whole.require_in_force()
    previous = _as_previous(seen)
    with turn(history):
        before = Snapshot.of(history)
        if _as_previous(before) != previous:
            raise StorageError(f"The model in force in {history.place} has just changed. See `parsimony history`.")
        labels, waiting = before.labels(arguments.segment), before.waiting
        restored, run, folder = acts.roll_back(before, labels, to, signature)

        undone = {label: each.previous for label, each in restored.items()}
        was = listing(dict.fromkeys(str(each.previous_version) for each in restored.values()))
        now = listing(dict.fromkeys(str(each.manifest.summary.version) for each in restored.values()))
        back = f"the version {now}" if before.by else named(restored[WHOLE].model, now)
        say(f"{signature.author} rolled {before.describe(undone, was, with_labels=True)} back to {back}.")
        if void := {label: each.manifest.pending for label, each in waiting.items() if label in restored}:
            say(f"The proposal of {before.describe(void, proposal_of(before.latest.id), with_labels=True)} is void.")
        if not labels and (rest := [label for label in before.in_force if label not in restored]):
            say(f"These stay as they are, since that run left them the same model or none: {listing(rest)}.")
        _conclude(after := Snapshot.of(history))
        say("The next model will wait for approval.")
    message = f"{signature.author} rolled {before.describe(undone, was)} back to {back}: {signature.reason}"
    run = run or listing(dict.fromkeys(each.run for each in restored.values()))
    _announce(after, "rollback", restored, message=message, run=run, folder=folder.location, **previous)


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
    """Nobody answers for a segment without saying so, and an approval of all overrides no hold unless it says so."""
    if not (waiting := snapshot.waiting):
        raise ParsimonyError(f"No replacement waits for approval in {snapshot.history.place}.")
    if not are_meant:
        raise ParsimonyError(f"These segments of {snapshot.by} wait: {listing(waiting)}. Give --segment, or --all.")
    takes_held = answer.verdict == "rejected" or answer.override_hold
    return [label for label, run in waiting.items() if takes_held or not run.held] or list(waiting)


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


def _as_previous(snapshot: Snapshot) -> dict[str, Any]:
    only = snapshot.in_force.get(WHOLE)
    return {"previous_version": snapshot.version} | ({} if snapshot.by else {"previous": only and only.name})


def _announce(after: Snapshot, act: "Act", labels: Collection[str], **facts: Any) -> None:
    """The event also says what is now in force in the segments `labels`."""
    from prefect_parsimony.flows import events, server  # these load Prefect, which a refused act never needs

    if not server.is_configured():
        return
    models = {label: model for label, model in after.in_force.items() if label in labels}
    if after.by:
        facts |= event_facts(after.by, after.key, {label: model.id for label, model in models.items()})
    else:
        facts["serving"] = models[WHOLE].name if models else None
    try:
        with server.connected() as client:
            for event in events.of_act(after.history.place, act, version=after.version, **facts):
                server.send(client, event)
    except ParsimonyError as error:
        complain(f"The {act} stands, but its event was not sent. {error}")


def _signature(arguments: argparse.Namespace) -> acts.Signature:
    author, reason = _as_typed(arguments.author or _login()), _as_typed(arguments.reason)
    if not (author and reason):
        raise ParsimonyError("The history records who and why, so give both --by and --reason in words.")
    return acts.Signature(author, reason)


def _as_typed(text: str) -> str:
    return text.encode(errors="replace").decode().strip()


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return ""
