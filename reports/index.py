"""The index of a spec's runs, and that of a folder of specs: static pages with no script."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import NamedTuple
from urllib.parse import quote

from prefect_parsimony.production.history import History, Place
from prefect_parsimony.production.history.index_files import GENERATOR, Cards, write_folder_index, write_spec_index
from prefect_parsimony.production.history.overview import Card, Overview, Proposal, RunPoint
from prefect_parsimony.reports import digits, monitoring
from prefect_parsimony.reports.sandbox import environment
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.errors import ParsimonyError
from prefect_parsimony.schema.record.explanation import Quality
from prefect_parsimony.schema.segment_names import option_for

_HEADROOM = 2  # a suspect run may stretch a chart's scale by this factor


class Mark(NamedTuple):
    """In percent of a box, from its top left corner."""

    x: float
    y: float
    point: RunPoint
    figure: Quality
    beyond: bool
    """It lies off the scale, and is drawn at the edge."""


@dataclass(frozen=True)
class Trend:
    """Series over the same runs."""

    lines: list[list[Mark]]
    top: Quality
    bottom: Quality
    first: RunPoint
    last: RunPoint


def refresh_index(history: History) -> list[str]:
    """Write the spec's page and its folder's, and say what could not be written. The caller holds the spec's lock."""
    return [*refresh_spec_index(history), *refresh_folder_index(history.place.parent)]


def refresh_spec_index(history: History) -> list[str]:
    return _attempt(lambda: write_spec_index(history, partial(render_spec, history.place)))


def refresh_folder_index(out: Place) -> list[str]:
    return _attempt(lambda: write_folder_index(out, partial(render_folder, out)))


def render_spec(place: Place, overview: Overview) -> str:
    context = {"place": place, "overview": overview, "card": overview.card, "monitoring": monitoring}
    return _render("index/spec.html", overview.card.language, **context)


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
    helpers = {"command": _command, "trend": _trend, "shown": _shown, "href": partial(quote, safe="")}
    return environment().get_template(template).render(t=Wording(language), generator=GENERATOR, **helpers, **context)


def _command(verb: str, folder: str, card: Card, proposal: Proposal | None = None) -> str:
    """Without a proposal, for every segment that waits."""
    words = ["parsimony", verb, shlex.quote(f"{folder}/{card.waiting_run}")]
    if proposal is None:
        words.append("--all")
    elif proposal.segment:
        words.append(option_for(proposal.segment, card.segment_key))
    if proposal and proposal.held and verb == "approve":
        words.append("--override-hold")
    return " ".join([*words, '--reason "..."'])


def _in_units(figure: Quality) -> Quality:
    """As the report gives it: a squared error by its root."""
    return Quality(measure="rmse", value=figure.value**0.5) if figure.measure == "squared_error" else figure


def _shown(figure: Quality) -> str:
    return digits.share(figure.value) if figure.measure == "share" else digits.headline(_in_units(figure))


def _trend(points: Sequence[RunPoint], *series: str) -> Trend | None:
    """Of the figures in the latest measure. The scale starts at zero, and suspect runs do not stretch it."""
    points = [point for point in points if point.state != "refused"]
    found = [
        [(at, _in_units(figure)) for at, point in enumerate(points) if (figure := getattr(point, name))]
        for name in series
    ]
    if not any(found):
        return None
    latest = max((pair for line in found for pair in line), key=lambda pair: pair[0])[1]
    found = [[(at, figure) for at, figure in line if figure.measure == latest.measure] for line in found]
    every = [
        (points[at].suspect, name, figure.value)
        for name, line in zip(series, found, strict=True)
        for at, figure in line
    ]
    # What was expected of a model is sound even in a held run.
    sound = [value for suspect, name, value in every if not suspect or name == "expected"]
    reach = _HEADROOM * max(map(abs, sound), default=inf)
    values = [value for _, _, value in every if abs(value) <= reach]
    top, bottom = max(*values, 0.0), min(*values, 0.0)
    if len(values) < len(every):
        top = max(top, min(reach, 1.5 * top))
    span, steps = top - bottom or 1.0, len(points) - 1

    def mark(at: int, figure: Quality) -> Mark:
        height = 100 - 100 * (min(max(figure.value, bottom), top) - bottom) / span
        x = 100 * at / steps if steps else 50.0
        return Mark(round(x, 2), round(height, 2), points[at], figure, not bottom <= figure.value <= top)

    ends = [latest.model_copy(update={"value": value}) for value in (top, bottom)]
    return Trend([[mark(*pair) for pair in line] for line in found], ends[0], ends[1], points[0], points[-1])
