"""Where a reviewer's browser finds a history's pages, and the form that answers a proposal."""

import json
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote

from prefect_parsimony.production.history.run_folder import HTML
from prefect_parsimony.production.storage.files import decode, encode
from prefect_parsimony.production.storage.place import Place, StorageError
from prefect_parsimony.schema.record import FORMAT_VERSION, Record
from prefect_parsimony.schema.record.basics import Part
from prefect_parsimony.schema.record.versions import proposal_of

FORM = ".parsimony-review.json"
ALL_SEGMENTS = "all"


class ReviewForm(Part):
    """The page of Prefect's UI that starts a run of the spec's review deployment."""

    format_version: int = FORMAT_VERSION
    url: str
    parameters: dict[str, str] = {}
    """The deployment's own, which Prefect's newer UI leaves out of a form that a link fills in."""

    def link(self, version: str, segments: str = "") -> str:
        """It fills in what is reviewed, and never the answer. `segments` are ids, or `all`."""
        filled = self.parameters | {"version": version} | ({"segments": segments} if segments else {})
        # After a login, the newer UI appends text of its own to the address, which must not fall on the parameters.
        return f"{self.url}?parameters={quote(json.dumps(filled, separators=(',', ':')), safe='')}&via=link"


class Links(NamedTuple):
    """Of one run: to its report and, if a model waits, to the form."""

    report: str | None = None
    review: str | None = None

    @classmethod
    def of(cls, record: Record, form: ReviewForm | None = None) -> "Links":
        review = form.link(proposal_of(record.run.id)) if form and record.proposes else None
        return cls(page_url(base_url_of(record), record.name, record.run.id, HTML), review)


def base_url_of(record: Record) -> str | None:
    return (record.spec or {}).get("report", {}).get("base_url")


def form_of(history: Place) -> ReviewForm | None:
    """The form that was noted in a spec's folder. Pages can then link to it without asking a server."""
    with suppress(StorageError):
        if content := (history / FORM).read():
            form = decode(ReviewForm, content, history / FORM)
            return form if form.url.startswith(("http://", "https://")) else None
    return None


def note_form(history: Place, form: ReviewForm) -> None:
    if form != form_of(history):
        (history / FORM).write(encode(form))


def page_url(base_url: str | None, *path: str) -> str | None:
    """Of a page in the folder that holds each spec's runs, if that folder is published."""
    return "/".join([base_url.rstrip("/"), *(quote(name, safe="") for name in path)]) if base_url else None
