"""Finding the form in Prefect's UI that reviews a spec's models."""

from contextlib import suppress

import httpx
from prefect import get_client
from prefect.exceptions import ObjectNotFound

from prefect_parsimony.flows import names, server
from prefect_parsimony.production.history import History, Place, StorageError
from prefect_parsimony.production.history.links import ReviewForm, note_form
from prefect_parsimony.runtime.embedded import is_embedded, without_retries


def find_form(history: History) -> ReviewForm | None:
    """Of the review deployment that works on this history, if the server has one. The history then notes it."""
    ui, name = server.ui_url(), f"{names.REVIEW}/{names.deployment_name(history.place.name)}"
    if is_embedded() or not ui:
        return None
    with suppress(ObjectNotFound, httpx.HTTPError, StorageError):  # no run may fail for want of a link
        with without_retries(), get_client(sync_client=True) as client:
            deployment = client.read_deployment_by_name(name)
        parameters = {key: str(deployment.parameters.get(key)) for key in ("spec", "out")}
        if _is_at(history.place.parent, parameters["out"]):
            form = ReviewForm(url=f"{ui}/deployments/deployment/{deployment.id}/run", parameters=parameters)
            note_form(history.place, form)
            return form
    return None


def _is_at(folder: Place, location: str) -> bool:
    """A URL is only compared, since opening it would connect to wherever the server says."""
    is_path = "://" not in location.removeprefix("file://")
    return folder.location == (Place.at(location).location if is_path else location.rstrip("/"))
