"""What is modelled. Code outside the engines asks a target what it needs to know, and never which kind it is."""

from prefect_parsimony.data.targets.base import Target
from prefect_parsimony.data.targets.censored import CensoredTime
from prefect_parsimony.data.targets.classes import Classes
from prefect_parsimony.data.targets.events import Event, Successes
from prefect_parsimony.data.targets.numbers import Number
from prefect_parsimony.schema.record.data import Response

__all__ = ["CensoredTime", "Classes", "Event", "Number", "Successes", "Target", "target_of"]

_KINDS = {target.kind: target for target in (Number, Event, Successes, Classes, CensoredTime)}


def target_of(response: Response) -> Target:
    """The target that a record describes."""
    classes, risk_at = tuple(response.classes), tuple(response.risk_at)
    return _KINDS[response.kind](response.name, response.event, classes, response.ordered, response.status, risk_at)
