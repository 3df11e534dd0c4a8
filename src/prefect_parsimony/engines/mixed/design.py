"""Random terms together with what their training rows taught them: the groups, and the slopes' columns."""

from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints, Labels
from prefect_parsimony.data.conditioning import Conditioned, Scaling
from prefect_parsimony.data.formulas.design import Design, levels_of
from prefect_parsimony.data.formulas.evaluation import Evaluator
from prefect_parsimony.data.formulas.terms import Term
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.mixed.layout import Grouping, Layout
from prefect_parsimony.engines.mixed.terms import RandomTerm
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.labels import folded, matched

MOST_COEFFICIENTS = 12
MOST_BORDER = 2_000
MOST_CELLS = 30_000_000


@dataclass(frozen=True, eq=False)
class Slopes:
    """One term's columns, made orthonormal. Their covariance is unrestricted, so that changes no likelihood."""

    design: Design
    scaling: Scaling
    kept: Ints
    transform: Floats

    @classmethod
    def learn(cls, term: RandomTerm, sample: Sample, sort: bool) -> tuple["Slopes", Floats]:
        if not term.slopes:
            unscaled = Scaling(np.zeros(1), np.ones(1))
            return cls(Design((), True, {}, {}), unscaled, np.arange(1), np.eye(1)), np.ones((len(sample), 1))
        unlearned = Design(term.slopes, term.intercept, {}, levels_of(term.slopes, sample.columns))
        if (width := unlearned.spans()[-1].stop) > MOST_COEFFICIENTS:
            raise Failure("not-converged.wide", {"term": term.label, "count": width, "most": MOST_COEFFICIENTS})
        design, matrix = Design.learn(term.slopes, term.intercept, sample, sort=sort)
        # The flag of a filled gap is no slope.
        flags = [
            column
            for block, span in zip(design.blocks, design.spans(), strict=True)
            for column in span[len(span) - len(design.flags(block)) :]
        ]
        conditioned = Conditioned(matrix, term.intercept)
        basis = conditioned.basis(np.delete(np.arange(matrix.shape[1]), flags))
        signs = np.sign(basis.transform.diagonal())  # so that a fold's columns resemble those of all the rows
        return cls(design, conditioned.scaling, basis.kept, basis.transform * signs), basis.columns * signs

    def columns(self, sample: Sample) -> Floats:
        return self.scaling.apply_in_place(self.design.matrix(sample))[:, self.kept] @ self.transform

    def to_raw(self) -> Floats:
        return self.scaling.to_raw()[np.ix_(self.kept, self.kept)] @ self.transform

    def state(self) -> dict[str, Any]:
        own = {"kept": self.kept.tolist(), "transform": self.transform.tolist()}
        return self.scaling.state() | own | {"learned": self.design.learned, "levels": self.design.levels}

    @classmethod
    def restored(cls, term: RandomTerm, state: dict[str, Any]) -> "Slopes":
        design = Design(term.slopes, term.intercept, state["learned"], state["levels"])
        return cls(design, Scaling.restored(state), np.array(state["kept"], dtype=int), np.array(state["transform"]))


@dataclass(frozen=True, eq=False)
class Groups:
    """One grouping factor, and the terms that vary by it."""

    term: Term
    names: list[tuple[str, ...]]
    """Per column of the factor, its labels."""
    members: Ints
    """Per labelled level, its position in each of `names`."""
    levels: int
    """A training row without a label is a group of its own, after the labelled ones."""
    slopes: list[Slopes]

    @classmethod
    def learn(cls, terms: list[RandomTerm], sample: Sample, sort: bool) -> tuple["Groups", Grouping]:
        labels = _labels(terms[0].groups, sample)
        cells = np.column_stack([each.codes for each in labels])
        labelled = (cells >= 0).all(axis=1)
        codes = np.empty(len(sample), dtype=int)
        codes[labelled], count = _numbered(cells[labelled])
        members = np.empty((count, len(labels)), dtype=int)
        members[codes[labelled]] = cells[labelled]
        levels = count + int((~labelled).sum())
        codes[~labelled] = np.arange(count, levels)
        slopes, columns = zip(*(Slopes.learn(term, sample, sort) for term in terms), strict=True)
        groups = cls(terms[0].groups, [each.names for each in labels], members, levels, list(slopes))
        return groups, Grouping(codes, levels, np.hstack(columns), groups.widths)

    @property
    def widths(self) -> tuple[int, ...]:
        return tuple(len(each.kept) for each in self.slopes)

    def on(self, sample: Sample) -> Grouping:
        """The code of a new or missing group is -1."""
        found = []
        for labels, names in zip(_labels(self.term, sample), self.names, strict=True):
            if labels.names is names:
                found.append(labels.codes)
            else:
                found.append(np.array([*_positions(labels.names, names), -1])[labels.codes])
        numbers, count = _numbered(np.vstack([self.members, np.column_stack(found)]) + 1)
        level = np.full(count, -1)
        level[numbers[: len(self.members)]] = np.arange(len(self.members))
        columns = np.hstack([each.columns(sample) for each in self.slopes])
        return Grouping(level[numbers[len(self.members) :]], self.levels, columns, self.widths)

    def labels(self) -> list[list[str]]:
        """Per column of the factor, each labelled level's label."""
        return [[names[at] for at in column] for names, column in zip(self.names, self.members.T, strict=True)]

    def state(self) -> dict[str, Any]:
        return {"factor": self.term.key, "levels": self.levels, "terms": [each.state() for each in self.slopes]}

    @classmethod
    def restored(cls, terms: list[RandomTerm], state: dict[str, Any], labels: list[list[str]]) -> "Groups":
        own = [term for term in terms if term.groups.key == state["factor"]]
        places = [{name: at for at, name in enumerate(dict.fromkeys(column))} for column in labels]
        members = np.array([[at[name] for name in column] for at, column in zip(places, labels, strict=True)], int).T
        slopes = [Slopes.restored(term, each) for term, each in zip(own, state["terms"], strict=True)]
        return cls(own[0].groups, [tuple(each) for each in places], members, state["levels"], slopes)


def learn(terms: list[RandomTerm], sample: Sample, sort: bool) -> tuple[list[Groups], Layout]:
    """Raises `Failure` for sizes that are beyond the solver."""
    found = [Groups.learn(list(own), sample, sort) for _, own in groupby(terms, lambda term: term.groups.key)]
    found.sort(key=lambda pair: -pair[1].levels * pair[1].width)
    return [groups for groups, _ in found], within_limits(Layout([grouping for _, grouping in found]))


def within_limits(layout: Layout) -> Layout:
    if layout.border > (most := min(MOST_BORDER, MOST_CELLS // layout.lead)):
        raise Failure("not-converged.crossed", {"count": layout.border, "most": most})
    return layout


def known_part(grouping: Grouping) -> Grouping:
    """The rows of new groups get columns of zeros."""
    known = grouping.codes >= 0
    return replace(grouping, codes=np.maximum(grouping.codes, 0), columns=grouping.columns * known[:, None])


def _positions(labels: tuple[str, ...], names: tuple[str, ...]) -> list[int]:
    """A label that is a spelling of just one name, also with other leading zeros, is that one."""
    known = {name: position for position, name in enumerate(names)}
    if all(label in known for label in labels):
        return [known[label] for label in labels]
    return [known.get(label, -1) for label in matched(labels, names, lambda label: folded(label).lstrip("0"))]


def _labels(term: Term, sample: Sample) -> list[Labels]:
    values = [Evaluator(sample.columns, {}).factor(factor.expression) for factor in term.factors]
    return [each for each in values if isinstance(each, Labels)]


def _numbered(cells: Ints) -> tuple[Ints, int]:
    """A number for each distinct row of codes, and how many there are."""
    present = np.bincount(cells[:, 0]) > 0
    numbers = (np.cumsum(present) - 1)[cells[:, 0]]
    for column in cells.T[1:]:
        numbers = np.unique(numbers * (column.max(initial=0) + 1) + column, return_inverse=True)[1]
    return numbers, int(numbers.max(initial=-1)) + 1
