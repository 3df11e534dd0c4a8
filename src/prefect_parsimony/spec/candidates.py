"""One entry of `candidates`, and the entries that its grid stands for."""

import math
import random
import re
from collections.abc import Iterator
from string import Template
from typing import Any, Literal, Self

from pydantic import Field, JsonValue, model_validator

from prefect_parsimony import limits
from prefect_parsimony.spec.section import Names, Section

FamilyName = Literal["gaussian", "lognormal", "gamma", "inverse_gaussian", "binomial", "poisson", "negative_binomial"]
LinkName = Literal["identity", "log", "inverse", "sqrt", "logit", "probit", "cloglog"]

# The first link of each family is its default.
LINKS: dict[FamilyName, tuple[LinkName, ...]] = {
    "gaussian": ("identity", "log", "inverse"),
    "lognormal": ("identity",),
    "gamma": ("log", "identity", "inverse"),
    "inverse_gaussian": ("log", "identity", "inverse"),
    "binomial": ("logit", "probit", "cloglog", "log"),
    "poisson": ("log", "identity", "sqrt"),
    "negative_binomial": ("log", "identity", "sqrt"),
}


class CandidateSpec(Section):
    name: str | None = Field(None, min_length=1, max_length=500)
    """What reports call it. `$key` stands for a grid value."""
    formula: str
    """An R-style formula. `$key` stands for a grid value."""
    family: FamilyName | None = None
    """By default binomial for a two-valued response, else gaussian."""
    link: LinkName | None = None
    """By default the family's usual link; log for gamma and inverse_gaussian."""
    prior: float = Field(1.0, gt=0)
    """The prior weight of each model of this entry in the BIC weights."""
    estimator: str | None = None
    """A scikit-learn class, or one registered by entry point. It competes by cross-validation alone."""
    params: dict[str, JsonValue] = Field(default_factory=dict)
    """The estimator's parameters."""
    grid: dict[str, list[JsonValue]] = Field(default_factory=dict)
    """Values to try in every combination. For an estimator, a key that no `$key` uses is a parameter."""
    sample: int | None = Field(None, ge=1, le=limits.LISTED_CANDIDATES)
    """Draw this many combinations of the grid, seeded by `cv.seed`."""
    simplest_first: bool = False
    """The estimator's grid runs from the simplest model to the most complex."""
    search: Literal["subsets", "forward", "backward", "both"] | None = None
    """Search among the formula's terms."""
    by: Literal["aic", "bic"] | None = None
    """The criterion of a stepwise search; aic by default."""
    keep: Names = ()
    """Terms that every searched model has."""
    max_terms: int | None = Field(None, ge=0)
    """The most terms in a searched model, kept ones included."""
    exclusive: tuple[tuple[str, ...], ...] = ()
    """Sets of terms of which a searched model has at most one."""

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        given = set(self.model_dump(exclude_defaults=True))
        needs = {"params": "estimator", "simplest_first": "estimator", "sample": "grid"}
        needs |= dict.fromkeys(("by", "keep", "max_terms", "exclusive"), "search")
        for key, needed in needs.items():
            if key in given and needed not in given:
                raise ValueError(f"`{key}` applies only together with `{needed}`.")
        if self.estimator and (clash := given & {"family", "link", "search"}):
            raise ValueError(f"`{min(clash)}` does not apply to an estimator.")
        if self.by and self.search == "subsets":
            raise ValueError("`by` applies to forward, backward and both; a subset search scores every criterion.")
        if self.family and self.link and self.link not in LINKS[self.family]:
            raise ValueError(f"{self.family} has no {self.link} link. Choose {', '.join(LINKS[self.family])}.")
        for key, values in self.grid.items():
            if not values:
                raise ValueError(f"grid.{key} has no values.")
            if not self.estimator and key not in _placeholders(self.formula):
                raise ValueError(f"grid.{key} is never used. Write ${key} in the formula.")
        return self

    @property
    def combinations(self) -> int:
        total = math.prod(map(len, self.grid.values()))
        return min(total, self.sample or total)

    def expand(self, seed: int) -> Iterator["CandidateSpec"]:
        """One entry without a grid per combination, the last key varying fastest."""
        if not self.grid:
            yield self
            return
        in_params = {key for value in self.params.values() for key in _placeholders(value)}
        loose = [key for key in self.grid if key not in _placeholders(self.formula) | in_params]
        unnamed = [key for key in self.grid if key not in _placeholders(self.name)]
        for index in self._drawn(seed):
            values = {}
            for key, choices in reversed(self.grid.items()):
                index, position = divmod(index, len(choices))
                values[key] = choices[position]
            name = _fill(self.name, values, keep_type=False) or self.estimator
            if name and unnamed:
                name += f" ({', '.join(f'{key}={values[key]}' for key in unnamed)})"
            params = {key: _fill(value, values, keep_type=True) for key, value in self.params.items()}
            update = {"name": name, "formula": _fill(self.formula, values, keep_type=False), "grid": {}, "sample": None}
            yield self.model_copy(update=update | {"params": params | {key: values[key] for key in loose}})

    def _drawn(self, seed: int) -> list[int]:
        total = math.prod(map(len, self.grid.values()))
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
