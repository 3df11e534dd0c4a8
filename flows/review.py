"""The review flow. Its parameters are the form that Prefect's UI shows, so a reviewer needs only a browser."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, get_args

import httpx
from prefect import get_client
from prefect.states import Completed, State

from prefect_parsimony.flows import acts as announcing
from prefect_parsimony.flows import progress
from prefect_parsimony.flows.flow_call import conclude, private_flow, reveal
from prefect_parsimony.production.history import History, Provenance, Snapshot, acts
from prefect_parsimony.production.history.links import ALL_SEGMENTS
from prefect_parsimony.production.history.snapshot import WHOLE
from prefect_parsimony.reports.index import refresh_index
from prefect_parsimony.schema.errors import ParsimonyError
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.record.versions import proposal_of, run_of
from prefect_parsimony.schema.segment_names import id_of
from prefect_parsimony.schema.spec import Spec

Decision = Literal["approve", "reject", "roll back to this version", "approve and override the hold"]
APPROVE, REJECT, ROLL_BACK, OVERRIDE = get_args(Decision)


@private_flow(name="review-model", retries=0, persist_result=False)
def review_model(
    spec: str,
    version: str,
    decision: Decision,
    reviewer: str,
    reason: str,
    segments: str = "",
    out: str = "runs",
) -> str | None:
    """Approve or reject a model that waits, or put an earlier one back. Gives the version that is then in force.

    Args:
        spec: The spec's path. Leave it as it is.
        version: The version whose report you have read or, to roll back, the one to put back.
        decision: A model whose run was held comes into force only if you choose to override the hold.
        reviewer: Your name, which the history records.
        reason: Why, which the history records too.
        segments: Only for a spec with `by`: `all`, or the ids that the report gives, separated by commas.
        out: The folder or URL that holds each spec's runs. Leave it as it is.
    """
    job, version, segments = Spec.load(reveal(spec)), _text(version), _text(segments)
    if decision not in get_args(Decision):
        raise ParsimonyError(f"The decision must be one of these: {listing(map(repr, get_args(Decision)))}.")
    signature = acts.Signature(_text(reviewer), _text(reason))
    if not (version and signature.author and signature.reason):
        raise ParsimonyError("A review needs a version, the reviewer's name and a reason.")
    history = History.of(job.name, reveal(out))
    history.claim(job, Provenance.of(job, None))
    if not history.has_begun():
        raise history.ledger().no_model()
    with history.locked(lambda: progress.begin("Waiting for a run of this spec to end")):
        before = Snapshot.of(history)
        labels = _labels(before, segments)
        with _by_ids(before):
            if decision == ROLL_BACK:
                restoration = acts.roll_back(before, labels, acts.Earlier(version=version), signature)
            else:
                answer = _answer(before, version, decision)
                rulings = acts.rule(before, labels or acts.all_that_wait(before, answer), answer, signature)
        after = Snapshot.of(history)
        for fault in refresh_index(history):
            progress.warn(fault)
    if decision == ROLL_BACK:
        name, did = "RolledBack", acts.describe_rollbacks(before, restoration.rollbacks)
    else:
        name, did = answer.verdict.capitalize(), acts.describe_rulings(before, rulings)
    rest = f" Segments that still wait: {len(after.waiting):,}." if after.by and after.waiting else ""
    state: State[Any] = Completed(name=name, message=f"{did}. {after.describe_in_force()}.{rest}", data=after.version)
    try:
        with get_client(sync_client=True) as client:
            if decision == ROLL_BACK:
                announcing.announce_rollback(client, before, after, restoration)
            else:
                announcing.announce_ruling(client, before, after, rulings)
    except httpx.HTTPError:  # the act is in the history, so its run must not look as if it had failed
        progress.lose_server()
        return conclude(state, server_lost=True)
    return conclude(state)


def _text(argument: Any) -> str:
    return acts.as_typed(str(reveal(argument) or ""))


def _labels(snapshot: Snapshot, segments: str) -> list[str]:
    """Empty for all segments. The server stores the form, so it takes ids and no labels."""
    if not snapshot.by:
        if segments:
            raise ParsimonyError("This spec has no `by`, so leave the segments empty.")
        return [WHOLE]
    if segments.lower() == ALL_SEGMENTS:
        return []
    known, given = {id_of(label, snapshot.key): label for label in snapshot.ledgers}, re.findall(r"[^,\s]+", segments)
    if not given or not known.keys() >= set(given):
        raise ParsimonyError(
            f"Give the segments of {snapshot.by} as `{ALL_SEGMENTS}`, or by their ids. The report shows each id under "
            "its label, and the index links to this form with the id filled in."
        )
    return [known[each] for each in dict.fromkeys(given)]


def _answer(snapshot: Snapshot, version: str, decision: str) -> acts.Answer:
    run = run_of(version)
    if version != proposal_of(run) or not any(each.id == run for each in snapshot.whole.runs):
        waits = f"{proposal_of(snapshot.latest.id)} waits" if snapshot.waiting else "Nothing waits"
        raise ParsimonyError(f"That version is no proposal of this spec. {waits} for approval.")
    return acts.Answer("rejected" if decision == REJECT else "approved", run, override_hold=decision == OVERRIDE)


@contextmanager
def _by_ids(snapshot: Snapshot) -> Iterator[None]:
    """Errors go to the server, and to someone who has no terminal: so no label, and no option of a command."""
    try:
        yield
    except acts.NotDone as error:
        which = f"For the segment {id_of(error.label, snapshot.key)}: " if snapshot.by else ""
        remedy = f' If the change is real, choose "{OVERRIDE}".' if error.is_held else ""
        raise ParsimonyError(f"{which}{error.cause}{remedy}") from None
