"""One entry of `candidates`, and the entries that its grid stands for."""

import math
import random
import re
from collections.abc import Iterator
from string import Template
from typing import Annotated, Any, Literal, Self

from pydantic import (
    ConfigDict,
    Discriminator,
    Field,
    JsonValue,
    StrictInt,
    Tag,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.spec.engine_keys import EngineKeys, all_keys
from prefect_parsimony.schema.spec.section import Names, Section, explain, one_of

# Keys that several engines may take. Each engine says which of them it does.
_SHARED = {"family", "link", "estimator", "params", "simplest_first", "search"}
DEFAULT_TRIALS = 20


def _choices(key: str) -> list[str]:
    """The families or the links of all engines."""
    pairs = [pair for keys in all_keys() for pair in keys.links.items()]
    return list(dict.fromkeys(name for family, links in pairs for name in ([family] if key == "family" else links)))


def _with_engine_keys(schema: dict[str, Any]) -> None:
    for keys in all_keys():
        schema["properties"] |= keys.model_json_schema()["properties"]
    for key in ("family", "link"):
        schema["properties"][key]["anyOf"][0] = {"enum": _choices(key), "type": "string"}
    schema["additionalProperties"] = False


class Range(Section):
    """Values for Optuna to search."""

    low: StrictInt | float
    """The lower end of a range for Optuna to search."""
    high: StrictInt | float
    """The upper end. The values are whole numbers if both ends are."""
    log: bool = False
    """Search on a logarithmic scale."""

    @model_validator(mode="after")
    def _ends_agree(self) -> Self:
        if self.low >= self.high:
            raise ValueError("`low` must be below `high`.")
        if self.log and self.low <= 0:
            raise ValueError("a logarithmic range must start above zero.")
        return self


Values = Annotated[
    Annotated[list[JsonValue], Tag("")] | Annotated[Range, Tag("range")],
    Discriminator(lambda given: "range" if isinstance(given, dict | Range) else ""),
]


class CandidateSpec(Section):
    model_config = ConfigDict(extra="allow", json_schema_extra=_with_engine_keys)

    name: str | None = Field(None, min_length=1, max_length=500)
    """What reports call it; for a search, the prefix of its models' names. `$key` stands for a grid value."""
    formula: str = ""
    """An R-style formula. `$key` stands for a grid value."""
    family: str | None = None
    """By default binomial for two values or with `trials`, multinomial for more labels, else gaussian."""
    link: str | None = None
    """By default the family's usual link; log for gamma and inverse_gaussian."""
    prior: float = Field(1.0, gt=0)
    """The prior weight of each model of this entry in the BIC weights."""
    estimator: str | None = None
    """A scikit-learn class, or one registered by entry point. It competes by cross-validation alone."""
    params: dict[str, JsonValue] = Field(default_factory=dict)
    """The estimator's parameters."""
    grid: dict[str, Values] = Field(default_factory=dict)
    """Values to try in every combination, or ranges to search. A key that no `$key` uses is a setting."""
    sample: int | None = Field(None, ge=1, le=limits.LISTED_CANDIDATES)
    """Draw this many combinations of the grid, seeded by `cv.seed`. With ranges, the number of trials."""
    simplest_first: bool = False
    """The estimator's grid runs from the simplest model to the most complex."""
    search: Literal["subsets", "forward", "backward", "both", "guided"] | None = None
    """Search among the formula's terms."""
    by: Literal["aic", "bic"] | None = None
    """The criterion of a stepwise search; aic by default."""
    interactions: bool = False
    """Let a guided search propose interactions among the terms that it has found."""
    keep: Names = ()
    """Terms that every searched model has."""
    max_terms: int | None = Field(None, ge=0)
    """The most terms in a searched model, kept ones included."""
    exclusive: tuple[tuple[str, ...], ...] = ()
    """Sets of terms of which a searched model has at most one."""
    role: Literal["candidate", "benchmark"] = "candidate"
    """A benchmark is scored and shown, and never chosen."""

    @classmethod
    def known_keys(cls) -> list[str]:
        return list(dict.fromkeys([*cls.model_fields, *(key for keys in all_keys() for key in keys.known_keys())]))

    @field_validator("family", "link")
    @classmethod
    def _is_known(cls, name: str | None, info: ValidationInfo) -> str | None:
        return one_of(name, _choices(str(info.field_name)))

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        given, keys = set(self.model_dump(exclude_defaults=True)), self.keys_type
        needs = {"sample": "grid"} | dict.fromkeys(("by", "keep", "max_terms", "exclusive"), "search")
        needs |= {key: "estimator" for key in ("params", "simplest_first") if key not in keys.takes}
        for key, needed in needs.items():
            if key in given and needed not in given:
                raise ValueError(f"`{key}` applies only together with `{needed}`.")
        if clash := (given & _SHARED) - keys.takes or set(self.model_extra or {}) - set(keys.known_keys()):
            raise ValueError(f"`{min(clash)}` does not apply to {keys.called}.")
        if self.interactions and self.search != "guided":
            raise ValueError("`interactions` applies only together with `search: guided`.")
        if self.by and self.search in ("subsets", "guided"):
            raise ValueError(
                "`by` applies to forward, backward and both; a subset or guided search scores every criterion."
            )
        if self.family and self.family not in keys.links:
            raise ValueError(f"{keys.called} has no {self.family} family. Choose {', '.join(keys.links)}.")
        if self.family and self.link and self.link not in keys.links[self.family]:
            raise ValueError(f"{self.family} has no {self.link} link. Choose {', '.join(keys.links[self.family])}.")
        if keys.has_formula not in (None, bool(self.formula)):
            raise ValueError(
                "`formula` is required." if keys.has_formula else f"`formula` does not apply to {keys.called}."
            )
        if self.is_tuned and not (keys.is_tunable and self._filled_in().isdisjoint(self.grid)):
            raise ValueError("a grid with ranges takes only the settings of an estimator or of trees, and no `$key`.")
        for key, values in self.grid.items():
            if not values:
                raise ValueError(f"grid.{key} has no values.")
            if "params" not in keys.takes and key not in self._filled_in() and key not in keys.known_keys():
                raise ValueError(f"grid.{key} is never used. Write ${key} in the formula.")
        return self

    @property
    def keys_type(self) -> type[EngineKeys]:
        """Of the first engine that claims the entry."""
        return next(keys for keys in all_keys() if keys.claims(self))

    @property
    def own_keys(self) -> EngineKeys:
        """The engine's keys, once any grid is written out. Raises `SpecError`."""
        try:
            return self.keys_type(**(self.model_extra or {}))
        except ValidationError as error:
            raise SpecError(explain(error)) from None

    @property
    def aliases(self) -> tuple[str, ...]:
        """What an average may call it: its name or, without one, a key of its engine, such as `arima`."""
        return (self.name,) if self.name else tuple(self.model_extra or ())

    @property
    def formulas(self) -> tuple[str, ...]:
        """Of the fixed terms, and then of any others."""
        return self.own_keys.formulas(self)

    def _filled_in(self) -> set[str]:
        """The grid's keys that stand somewhere as `$key`."""
        return _placeholders([self.formula, *self.params.values(), *(self.model_extra or {}).values()])

    @property
    def is_tuned(self) -> bool:
        return any(isinstance(values, Range) for values in self.grid.values())

    @property
    def _lists(self) -> dict[str, list[JsonValue]]:
        """The grid, with each range as its low end."""
        return {key: [values.low] if isinstance(values, Range) else values for key, values in self.grid.items()}

    @property
    def combinations(self) -> int:
        if self.is_tuned:
            return self.sample or DEFAULT_TRIALS
        total = math.prod(map(len, self._lists.values()))
        return min(total, self.sample or total)

    def expand(self, seed: int) -> Iterator["CandidateSpec"]:
        """One entry without a grid per combination, the last key varying fastest.

        A tuned entry stays one, with its grid, and with the first values filled in so that they can be checked.
        """
        if not self.grid:
            yield self
            return
        loose = [key for key in self.grid if key not in self._filled_in()]
        own = [key for key in loose if key in self.keys_type.known_keys()]
        unnamed = [key for key in self.grid if key not in _placeholders(self.name)]
        for index in [0] if self.is_tuned else self._drawn(seed):
            values = {}
            for key, choices in reversed(self._lists.items()):
                index, position = divmod(index, len(choices))
                values[key] = choices[position]
            name = _fill(self.name, values, keep_type=False) or self.estimator
            if name and unnamed:
                name += f" ({', '.join(f'{key}={values[key]}' for key in unnamed)})"
            params = {key: _fill(value, values, keep_type=True) for key, value in self.params.items()}
            update = {"name": name, "formula": _fill(self.formula, values, keep_type=False), "grid": {}, "sample": None}
            update |= {key: _fill(value, values, keep_type=True) for key, value in (self.model_extra or {}).items()}
            update |= {key: values[key] for key in own}
            if self.is_tuned:
                update |= {"name": self.name, "grid": self.grid, "sample": self.sample}
            yield self.model_copy(
                update=update | {"params": params | {key: values[key] for key in loose if key not in own}}
            )

    def _drawn(self, seed: int) -> list[int]:
        total = math.prod(map(len, self._lists.values()))
        if self.combinations == total:
            return list(range(total))
        generator = random.Random(seed)
        drawn: set[int] = set()
        while len(drawn) < self.combinations:
            drawn.add(generator.randrange(total))
        return sorted(drawn)


def _placeholders(value: Any) -> set[str]:
    if isinstance(value, list):
        return {key for item in value for key in _placeholders(item)}
    return set(Template(value).get_identifiers()) if isinstance(value, str) else set()


def _fill(value: Any, values: dict[str, JsonValue], *, keep_type: bool) -> Any:
    if isinstance(value, list):
        return [_fill(item, values, keep_type=keep_type) for item in value]
    if not isinstance(value, str):
        return value
    whole = re.fullmatch(r"\$\{?(\w+)\}?", value)
    if keep_type and whole and whole[1] in values:
        return values[whole[1]]
    longest = max(len(str(filled)) for filled in values.values())
    if value.count("$") * longest > 100 * limits.FORMULA_CHARACTERS:
        raise ValueError(f"the grid makes a text far longer than {limits.FORMULA_CHARACTERS:,} characters.")
    return Template(value).safe_substitute(values)
