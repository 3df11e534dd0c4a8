"""What a job predicts. A history, and a model in force, belong to one job."""

from typing import Any

from pydantic import SerializerFunctionWrapHandler, model_serializer

from prefect_parsimony.schema.labels import folded
from prefect_parsimony.schema.record.basics import Part

_KEYS = ("response", "event", "exposure", "trials", "status", "by")
_SAME_EVENTS = {"1": None, "true": None, "yes": None, "false": "0", "no": "0"}


class Job(Part):
    """As a spec states it or, with the labels that the table turned out to have, as a model was fitted for it."""

    response: str
    event: str | None = None
    exposure: str | None = None
    trials: str | None = None
    status: str | None = None
    by: str | None = None
    """Only a spec's has it, since a model knows nothing of the other segments."""
    classes: list[str] | None = None
    """Only a model's has them. They are empty if the response has none."""
    risk_at: list[float] = []
    """Likewise only a model's has them."""

    @classmethod
    def of(cls, spec: object) -> "Job":
        """`spec` is a `Spec`, or its plain values."""
        keys = spec if isinstance(spec, dict) else vars(spec)
        return cls(**{key: keys.get(key) for key in _KEYS})

    def difference(self, other: "Job") -> str | None:
        """The first thing that differs, in words. Letter case is no difference, nor is the spelling of yes or no."""
        for key in _KEYS:
            own, theirs = getattr(self, key), getattr(other, key)
            if _plain(key, own) != _plain(key, theirs):
                return f"its `{key}` is {_shown(own)}, not {_shown(theirs)}"
        if self._coding and other._coding and self._coding != other._coding:
            return f"its {self.response} holds other kinds of value"
        if self.risk_at and other.risk_at and self.risk_at != other.risk_at:
            return "it predicts the risk by other times"
        return None

    @property
    def _coding(self) -> tuple[bool, list[str]] | None:
        """Whether the response is an event, and its classes. A spec leaves both to the table."""
        return None if self.classes is None else (self.event is not None, [each.casefold() for each in self.classes])

    @model_serializer(mode="wrap")
    def _with_its_own_keys(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        unknown = {"classes" if self.classes is None else "by"}
        unknown |= {key for key in ("status", "risk_at") if not getattr(self, key)}
        return {key: value for key, value in dump(self).items() if key not in unknown}


def same_column(one: str | None, other: str | None) -> bool:
    return _plain("by", one) == _plain("by", other)


def _plain(key: str, value: str | None) -> str | None:
    if value is None:
        return None
    if key != "event":
        return value.casefold()
    return _SAME_EVENTS.get(folded(value), folded(value))


def _shown(value: str | None) -> str:
    return "unset" if value is None else repr(value)
