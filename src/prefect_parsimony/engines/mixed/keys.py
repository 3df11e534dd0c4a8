"""A mixed model's part of a spec. It takes the entries that have a random term."""

from typing import TYPE_CHECKING

from prefect_parsimony.engines.keys import BuiltInKeys
from prefect_parsimony.schema.formula.random_terms import has_bars, split

if TYPE_CHECKING:
    from prefect_parsimony.schema.spec.candidates import CandidateSpec


class MixedKeys(BuiltInKeys):
    called = "a mixed model"
    engine_path = "mixed.engine:MixedEngine"
    takes = frozenset({"family", "link", "search"})
    links = {
        "gaussian": ("identity",),
        "lognormal": ("identity",),
        "binomial": ("logit", "probit", "cloglog"),
        "poisson": ("log",),
        "negative_binomial": ("log",),
    }

    @classmethod
    def claims(cls, entry: "CandidateSpec") -> bool:
        return has_bars(entry.formula)

    def formulas(self, entry: "CandidateSpec") -> tuple[str, ...]:
        """After the fixed terms, each random term's slopes and then its groups."""
        fixed, bars = split(entry.formula)
        return (fixed, *(side for bar in bars for side in (bar.slopes, bar.groups)))
