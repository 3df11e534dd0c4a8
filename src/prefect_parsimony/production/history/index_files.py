"""Writing the index pages, which are made from the run folders and can always be made again."""

from collections.abc import Callable
from contextlib import suppress

from prefect_parsimony.production.history.overview import Card, Overview
from prefect_parsimony.production.history.spec_folder import History
from prefect_parsimony.production.storage.files import decode, encode
from prefect_parsimony.production.storage.place import Place, StorageError

INDEX, CARD = "index.html", ".parsimony-index.json"
GENERATOR = "prefect-parsimony index"
_MARK = f'<meta name="generator" content="{GENERATOR}">'.encode()
_MOST_ROUNDS = 10
Cards = dict[str, Card | None]
"""By the name of the spec's folder. None for a history that cannot be read."""


def write_spec_index(history: History, render: Callable[[Overview], str]) -> None:
    """A folder that holds no run gets none. The caller holds the lock."""
    if overview := Overview.of(history):
        (history.place / CARD).write(encode(overview.card))
        _replace(history.place / INDEX, render(overview))


def write_folder_index(out: Place, render: Callable[[Cards], str]) -> None:
    """Other specs write it too, with no lock between them. Each looks again after writing, so the last one is right."""
    written = None
    for _ in range(_MOST_ROUNDS):
        if (cards := _cards(out)) == written:
            return
        _replace(out / INDEX, render(cards))
        written = cards


def folders_in(out: Place) -> list[Place]:
    entries = out.entries().items()
    return [out / name for name, entry in entries if entry["type"] == "directory" and not name.startswith(".")]


def _cards(out: Place) -> Cards:
    cards: Cards = {}
    for folder in folders_in(out):
        with suppress(StorageError):
            if content := (folder / CARD).read():
                cards[folder.name] = decode(Card, content, folder / CARD)
                continue
        try:
            if overview := Overview.of(History(folder)):  # an earlier version left no card, or another kind
                cards[folder.name] = overview.card.model_copy(update={"has_page": (folder / INDEX).exists()})
        except StorageError:
            cards[folder.name] = None
    return cards


def _replace(file: Place, page: str) -> None:
    present = file.read()
    if present is not None and _MARK not in present[:1_000]:
        raise StorageError(f"{file} is not a page of ours, so it is left as it is. Move it away to have the index.")
    if present != page.encode():
        file.write(page.encode(), content_type="text/html; charset=utf-8")
