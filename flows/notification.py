"""The automations that tell people what the runs decided, and that a run failed."""

import glob
import re
from collections.abc import Collection
from itertools import combinations
from uuid import UUID

from prefect.blocks.notifications import CustomWebhookNotificationBlock
from prefect.client.orchestration import SyncPrefectClient
from prefect.events import AutomationCore, EventTrigger, SendNotification
from prefect.exceptions import ObjectNotFound

from prefect_parsimony.flows import events, names, server
from prefect_parsimony.schema.errors import ParsimonyError

# Labels come from data. In a chat or an email these look-alikes make no tag, link or mention.
AS_TEXT = "replace('<', '＜') | replace('>', '＞') | replace('@', '＠') | replace('](', ']（') | replace('{{', '{ {')"
FAILURES = {"failed": ("Failed", "TimedOut"), "crashed": ("Crashed",)}
"""By the names of states. A run that is Held, Refused or Waiting has sent an event of its own."""


def _template(text: str) -> str:
    """Jinja that shows each `<expression>` as text."""
    return re.sub(r"<(.+?)>", lambda found: f"{{{{ ({found[1]}) | {AS_TEXT} }}}}", text)


SUBJECT = _template("<event.resource.name>: <event.event>")
BODY = _template(
    "<event.payload.outcome or event.payload.message>"
    "{% if event.payload.report or event.payload.folder %}\n<event.payload.report or event.payload.folder>{% endif %}"
    "{% if event.payload.review %}\nApprove or reject: <event.payload.review>{% endif %}"
)
FAILURE_SUBJECT = _template(
    "<deployment.name if deployment else event.resource.name>: "
    "<flow.name> <event.resource['prefect.state-name'] | lower>"
)
FAILURE_BODY = _template("<event.resource['prefect.state-message']>")


def webhook_block(url: str, name: str) -> str:
    """Save a block that posts `{"text": ...}` to `url`, which it keeps as a secret, and give the block's slug."""
    block = CustomWebhookNotificationBlock(
        name=name, url="{{url}}", json_data={"text": "{{subject}}\n{{body}}"}, secrets={"url": url}
    )
    block.save(name, overwrite=True)
    return f"{block.get_block_type_slug()}/{name}"


def notify(client: SyncPrefectClient, block: str, kinds: Collection[str], spec_name: str | None) -> str:
    """Make the automations that send these kinds of outcome through `block`, and give the name that they begin with."""
    name, document = f"parsimony: {spec_name or 'every spec'} to {block}", _block_id(client, block)
    outcome = SendNotification(block_document_id=document, subject=SUBJECT, body=BODY)
    link = f"\n{ui}/runs/flow-run/{{{{ flow_run.id }}}}" if (ui := server.ui_url()) else ""
    failure = SendNotification(block_document_id=document, subject=FAILURE_SUBJECT, body=FAILURE_BODY + link)
    outcomes = {f"parsimony.{kind}" for kind in kinds if kind not in FAILURES}
    failures = {f"prefect.flow-run.{state}" for kind in kinds for state in FAILURES.get(kind, ())}
    _keep(client, name, _on_outcomes(outcomes, spec_name), outcome)
    for which, trigger in _on_failures(failures, spec_name).items():
        _keep(client, f"{name}, on {which}", trigger, failure)
    return name


def _on_outcomes(kinds: set[str], spec_name: str | None) -> EventTrigger:
    """Of the events of one outcome, it takes the one that follows no other of these kinds."""
    unasked = [kind for kind in events.BY_URGENCY[:-1] if kind not in kinds]
    after = [events.follows(some) for count in range(len(unasked) + 1) for some in combinations(unasked, count)]
    resource = events.resource_id(spec_name) if spec_name else f"{events.resource_id('')}*"
    match: dict[str, str | list[str]] = {"prefect.resource.id": resource, events.FOLLOWS: after}
    return EventTrigger(expect=kinds, match=match, for_each={"prefect.resource.id"})


def _on_failures(kinds: set[str], spec_name: str | None) -> dict[str, EventTrigger]:
    """A run takes its spec's name once it has read the spec. Before that, only its deployment tells whose it is."""

    def trigger(run: str, *related: dict[str, str | list[str]]) -> EventTrigger:
        return EventTrigger(
            expect=kinds,
            match={"prefect.resource.id": "prefect.flow-run.*", "prefect.resource.name": run},
            match_related=[{"prefect.resource.role": "flow", "prefect.resource.name": list(names.FLOWS)}, *related],
            for_each={"prefect.resource.id"},
        )

    if spec_name is None:
        return {"failures": trigger("*")}
    named, deployment = f"{_literally(names.run_prefix(spec_name))}*", _literally(names.deployment_name(spec_name))
    of_deployment = trigger(f"!{named}", {"prefect.resource.role": "deployment", "prefect.resource.name": deployment})
    return {"failures": trigger(named), "failures to start": of_deployment}


def _literally(text: str) -> str:
    """Prefect matches by a glob, which a leading `!` negates."""
    return re.sub("^!", "?", glob.escape(text))


def _keep(client: SyncPrefectClient, name: str, trigger: EventTrigger, action: SendNotification) -> None:
    """Create, update or delete the automation. One that expected nothing would fire on every event."""
    automation, existing = (
        AutomationCore(name=name, trigger=trigger, actions=[action]),
        client.read_automations_by_name(name),
    )
    if not trigger.expect:
        for each in existing:
            client.delete_automation(each.id)
    elif existing:
        # An update sends only the fields that were set, and the server wants them all.
        client.update_automation(existing[0].id, AutomationCore(**automation.model_dump(exclude_none=True)))
    else:
        client.create_automation(automation)


def _block_id(client: SyncPrefectClient, slug: str) -> UUID:
    kind, _, name = slug.partition("/")
    try:
        document = client.read_block_document_by_name(name or "-", kind, include_secrets=False)
    except ObjectNotFound:
        raise ParsimonyError(f"There is no block {slug!r}. `prefect block ls` lists them, as TYPE/NAME.") from None
    if not document.block_schema or "notify" not in document.block_schema.capabilities:
        raise ParsimonyError(f"The block {slug!r} cannot send notifications.")
    return document.id
