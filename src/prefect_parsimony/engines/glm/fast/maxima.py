"""The fits of many subsets of a design to all its rows: together, and the plain way where that leaves any doubt."""

from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.conditioning import Conditioned
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines import firth
from prefect_parsimony.engines.glm import judgement
from prefect_parsimony.engines.glm.dispersion import first_alpha
from prefect_parsimony.engines.glm.families import Family
from prefect_parsimony.engines.glm.fast.stacks import SubsetStack
from prefect_parsimony.engines.glm.fast.together import Optima, maximise_together
from prefect_parsimony.engines.glm.irls import LONG, THINNING, flat_predictor, maximise
from prefect_parsimony.engines.glm.separation import Penalised, has_no_maximum
from prefect_parsimony.engines.refitting import too_few_rows
from prefect_parsimony.evaluation.scores import Failures
from prefect_parsimony.schema.failure import Failure


@dataclass(frozen=True, eq=False)
class Maxima:
    """Per subset of a stack."""

    coefficients: Floats
    alphas: Floats
    means: Floats
    regular: Flags
    """It converged, and does not drift."""
    separated: Flags
    failures: Failures

    @classmethod
    def projected(cls, stack: SubsetStack, response: Floats) -> "Maxima":
        """Without weights or judgement, as a start for the folds of least squares. Those take one step from any."""
        count = len(stack.subsets)
        regular, separated = stack.ranks > 0, np.zeros(count, dtype=bool)
        return cls(stack.projected(response), np.zeros(count), np.zeros(0), regular, separated, Failures.none(count))


def optima_of(
    family: Family, stack: SubsetStack, sample: Sample, guess: Floats | None = None, alphas: Floats | None = None
) -> Optima:
    """From a guess at the linear predictor without its offset, by default a constant, and at alpha."""
    with np.errstate(all="ignore"):
        start = stack.projected(np.full(len(sample), flat_predictor(family, sample)) if guess is None else guess)
    if alphas is None:
        alphas = np.full(len(start), first_alpha(sample) if family.has_alpha else 0.0)
    is_long = len(sample) > LONG and not family.least_squares
    if guess is None and is_long:  # a fit to a few of the rows comes near, and saves most of the steps
        few = slice(None, None, THINNING)
        thinned = replace(stack, columns=np.ascontiguousarray(stack.columns[..., few]))
        near = _on_all_rows(family, thinned, sample.only(()).take(few), start, alphas)
        start, alphas = (
            np.where(near.settled, near.coefficients[:, 0], start),
            np.where(near.settled, near.alphas, alphas[:, None])[:, 0],
        )
    return _on_all_rows(family, stack, sample, start, alphas)


def _on_all_rows(family: Family, stack: SubsetStack, sample: Sample, start: Floats, alphas: Floats) -> Optima:
    return maximise_together(family, stack, sample, np.ones((1, len(sample)), dtype=bool), start, alphas)


class Maximiser:
    """Remembers the subsets that are separated, since any that has all their columns is so too."""

    def __init__(self, family: Family, conditioned: Conditioned, sample: Sample) -> None:
        self.family, self.conditioned, self.sample = family, conditioned, sample
        self.perfect_below = judgement.perfect_below(family, sample)
        self.separated: list[set[int]] = []

    def maxima(self, stack: SubsetStack, guess: Floats | None = None) -> Maxima:
        family, sample, count = self.family, self.sample, len(stack.subsets)
        if family.concave:
            optima = optima_of(family, stack, sample, guess)
        else:  # there may be several maxima, and a plain fit tries several starts
            optima = Optima.none(count, 1, stack.places.shape[1])
        coefficients, alphas, regular = optima.coefficients[:, 0], optima.alphas[:, 0], optima.settled[:, 0]
        with np.errstate(all="ignore"):
            means = family.link.mean((coefficients[:, None] @ stack.columns)[:, 0] + sample.offset)
            sound = regular & (judgement.misses(family, sample, means) > self.perfect_below)
        sound &= ~(judgement.on_the_edge(family, means) | self._is_too_large(stack.ranks))
        found = Maxima(coefficients, alphas, means, regular, np.zeros(count, dtype=bool), Failures.none(count))
        for subset in np.flatnonzero(~sound).tolist():
            try:
                self._refit(stack, subset, found)
            except Failure as failure:
                found.failures.mark(subset, failure)
        if found.separated.any():
            self._penalise(stack, np.flatnonzero(found.separated), found)
        return found

    def _is_too_large(self, ranks: Ints) -> Flags:
        return too_few_rows(ranks + float(self.family.extra_parameters), len(self.sample))

    def _refit(self, stack: SubsetStack, subset: int, found: Maxima) -> None:
        columns, found.regular[subset] = stack.places[subset, : stack.ranks[subset]], False
        if not len(columns):
            raise Failure("not-converged.empty")
        own = set(columns.tolist())
        may_compete = firth.is_used() and not self._is_too_large(stack.ranks[subset])
        if may_compete and any(own >= known for known in self.separated):
            found.separated[subset] = True
            return
        basis = self.conditioned.basis(columns)
        solution = maximise(self.family, basis, self.sample)
        if may_compete and has_no_maximum(self.family, basis.columns, self.sample, solution):
            found.separated[subset] = True
            self.separated.append(own)
            return
        found.coefficients[subset] = stack.columns[subset] @ (solution.eta - self.sample.offset) / len(self.sample)
        found.alphas[subset], found.means[subset] = solution.alpha, solution.mean
        found.regular[subset] = solution.converged and not solution.drifting
        judgement.judge(self.family, basis, self.sample, solution)

    def _penalise(self, stack: SubsetStack, subsets: Ints, found: Maxima) -> None:
        columns, everywhere = stack.columns[subsets], np.ones((1, len(self.sample)), dtype=bool)
        coefficients, alphas, settled = Penalised(self.family, columns, self.sample, everywhere).maxima()
        found.coefficients[subsets], found.alphas[subsets] = coefficients[:, 0], alphas[:, 0]
        with np.errstate(all="ignore"):
            found.means[subsets] = self.family.link.mean((coefficients @ columns)[:, 0] + self.sample.offset)
        found.failures.mark(subsets[~settled[:, 0]], Failure("not-converged"))
