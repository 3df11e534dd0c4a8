"""The index of a spec's runs, and that of a folder of specs: static pages with no script."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

from prefect_parsimony.errors import ParsimonyError
from prefect_parsimony.history import History, Place
from prefect_parsimony.history.index_files import GENERATOR, Cards, write_folder_index, write_spec_index
from prefect_parsimony.history.overview import Overview, Point
from prefect_parsimony.reports.sandbox import environment
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.segments.names import option_for


@dataclass(frozen=True)
class Trend:
    """Series over the same runs, in percent of a box from its top left corner."""

    lines: list[list[tuple[float, float, Point]]]
    top: float
    bottom: float
    first: Point
    last: Point


def refresh_index(history: History) -> list[str]:
    """Write the spec's page and its folder's, and say what could not be written. The caller holds the spec's lock."""
    return [*refresh_spec_index(history), *refresh_folder_index(history.place.parent)]


def refresh_spec_index(history: History) -> list[str]:
    return _attempt(lambda: write_spec_index(history, partial(render_spec, history.place)))


def refresh_folder_index(out: Place) -> list[str]:
    return _attempt(lambda: write_folder_index(out, partial(render_folder, out)))


def render_spec(place: Place, overview: Overview) -> str:
    return _render("index/spec.html", overview.card.language, place=place, overview=overview, card=overview.card)


def render_folder(out: Place, cards: Cards) -> str:
    languages = [card.language for card in cards.values() if card]
    language = "zh" if languages.count("zh") > languages.count("en") else "en"
    return _render("index/folder.html", language, place=out, cards=cards)


def _attempt(write: Callable[[], object]) -> list[str]:
    """An index can be made again, so no fault in it may cost a run or a ruling."""
    try:
        write()
    except Exception as error:
        cause = str(error) if isinstance(error, ParsimonyError) else f"It met a bug ({type(error).__name__})."
        return [f"An index page was not renewed. {cause}"]
    return []


def _render(template: str, language: str, **context: object) -> str:
    helpers = {"command": _command, "trend": _trend, "href": partial(quote, safe=""), "generator": GENERATOR}
    return environment().get_template(template).render(t=Wording(language), **helpers, **context)


def _command(verb: str, folder: str, run: str, segment: str | None = None, *, every: bool = False) -> str:
    which = ["--all"] if every else [option_for(segment)] if segment else []
    return " ".join(["parsimony", verb, shlex.quote(f"{folder}/{run}"), *which, '--reason "..."'])


def _trend(points: Sequence[Point], *series: str) -> Trend | None:
    """Of the runs that share the latest loss. The scale starts at zero."""
    points = [point for point in points if point.state != "refused"]
    points = [point for point in points if point.loss == points[-1].loss]
    values = [value for name in series for point in points if (value := getattr(point, name)) is not None]
    if not values:
        return None
    top, bottom = max(*values, 0.0), min(*values, 0.0)
    span, steps = top - bottom or 1.0, len(points) - 1
    lines = [
        [
            (round(100 * at / steps, 2) if steps else 50.0, round(100 - 100 * (value - bottom) / span, 2), point)
            for at, point in enumerate(points)
            if (value := getattr(point, name)) is not None
        ]
        for name in series
    ]
    return Trend(lines, top, bottom, points[0], points[-1])
