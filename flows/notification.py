"""The automation that tells people what the runs decided."""

from collections.abc import Collection
from uuid import UUID

from prefect.blocks.notifications import CustomWebhookNotificationBlock
from prefect.client.orchestration import SyncPrefectClient
from prefect.events import AutomationCore, EventTrigger, SendNotification
from prefect.exceptions import ObjectNotFound

from prefect_parsimony.flows import events
from prefect_parsimony.schema.errors import ParsimonyError

# Labels come from data. In a chat or an email these look-alikes make no tag, link or mention.
AS_TEXT = "replace('<', '＜') | replace('>', '＞') | replace('@', '＠') | replace('](', ']（') | replace('{{', '{ {')"
SUBJECT = f"{{{{ event.resource.name | {AS_TEXT} }}}}: {{{{ event.event }}}}"
BODY = f"{{{{ event.payload.message | {AS_TEXT} }}}}\n{{{{ event.payload.folder | {AS_TEXT} }}}}"


def webhook_block(url: str, name: str) -> str:
    """Save a block that posts `{"text": ...}` to `url`, which it keeps as a secret, and give the block's slug."""
    block = CustomWebhookNotificationBlock(
        name=name, url="{{url}}", json_data={"text": "{{subject}}\n{{body}}"}, secrets={"url": url}
    )
    block.save(name, overwrite=True)
    return f"{block.get_block_type_slug()}/{name}"


def notify(client: SyncPrefectClient, block: str, kinds: Collection[str], spec_name: str | None) -> str:
    """Create or update the automation that sends these kinds of event through `block`, and give its name."""
    name = f"parsimony: {spec_name or 'every spec'} to {block}"
    resource = events.resource_id(spec_name) if spec_name else f"{events.resource_id('')}*"
    automation = AutomationCore(
        name=name,
        trigger=EventTrigger(
            expect=set(kinds), match={"prefect.resource.id": resource}, for_each={"prefect.resource.id"}
        ),
        actions=[SendNotification(block_document_id=_block_id(client, block), subject=SUBJECT, body=BODY)],
    )
    if existing := client.read_automations_by_name(name):
        # An update sends only the fields that were set, and the server wants them all.
        client.update_automation(existing[0].id, AutomationCore(**automation.model_dump(exclude_none=True)))
    else:
        client.create_automation(automation)
    return name


def _block_id(client: SyncPrefectClient, slug: str) -> UUID:
    kind, _, name = slug.partition("/")
    try:
        document = client.read_block_document_by_name(name or "-", kind, include_secrets=False)
    except ObjectNotFound:
        raise ParsimonyError(f"There is no block {slug!r}. `prefect block ls` lists them, as TYPE/NAME.") from None
    if not document.block_schema or "notify" not in document.block_schema.capabilities:
        raise ParsimonyError(f"The block {slug!r} cannot send notifications.")
    return document.id
