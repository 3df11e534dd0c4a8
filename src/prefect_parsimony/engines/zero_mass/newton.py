"""Maximum likelihood by Newton's method in all parts at once, for many fits together.

Where the likelihood is not concave, the information's eigenvalues are replaced by their sizes, which makes every step
an ascent (Nocedal and Wright, Numerical Optimization, section 3.4). A step that does not gain is shortened.
"""

from dataclasses import dataclass, fields
from itertools import accumulate, pairwise

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.engines.zero_mass.likelihood import RowDerivatives, RowLikelihood

_STEPS = 200
# The gain still to be had, below which a fit has levelled off. A zero part that turns into a step between two close
# rows only crawls toward its limit, so a fit of many steps may stop sooner.
_LEVELLED, _MANY_STEPS, _CRAWLING = 1e-7, 50, 1e-4
_FIRM_SE = 0.5
# The largest last step in any predictor. The error that it leaves is about its square.
FINE, COARSE = 1e-4, 3e-3


@dataclass(eq=False)
class MixtureOptima:
    """Per fit."""

    coefficients: Floats
    loglik: Floats
    converged: Flags
    interior: Flags
    """It is a maximum. Otherwise the likelihood has levelled off while some predictors run toward infinity."""
    firm: Flags
    """It is interior, and pins down every part but the mean, so that no other start need be tried."""

    def put(self, fits: Ints, other: "MixtureOptima", wanted: Flags) -> None:
        for field in fields(self):
            getattr(self, field.name)[fits[wanted]] = getattr(other, field.name)[wanted]


class MixtureProblem:
    """`columns` holds an orthogonal basis for each linear part."""

    def __init__(self, likelihood: RowLikelihood, columns: list[Floats]) -> None:
        self.likelihood, self.columns = likelihood, columns
        widths = [part.shape[1] for part in columns] + [1] * likelihood.scalars
        self.spans = [slice(*ends) for ends in pairwise(accumulate(widths, initial=0))]
        self.size = sum(widths)

    def predictors(self, coefficients: Floats, offset: bool = True) -> list[Floats]:
        found = [coefficients[:, span] for span in self.spans]
        for part, columns in enumerate(self.columns):
            found[part] = found[part] @ columns.T
        if offset:
            found[0] += self.likelihood.sample.offset
        return found

    def derivatives(self, coefficients: Floats) -> RowDerivatives:
        with np.errstate(all="ignore"):
            return self.likelihood.derivatives(self.predictors(coefficients))

    def totals(self, rows: RowDerivatives, counts: Floats) -> tuple[Floats, Floats, Floats]:
        """For each row of `counts`, the log-likelihood, its gradient and the observed information."""
        gradient, information = np.empty((len(counts), self.size)), np.empty((len(counts), self.size, self.size))
        for part, scores in enumerate(rows.scores):
            gradient[:, self.spans[part]] = self._summed(part, scores * counts)
        for (first, second), curvatures in rows.hessian.items():
            weights = curvatures * counts
            block: Floats
            if second < len(self.columns):
                block = (self.columns[first].T * weights[:, None, :]) @ self.columns[second]
            else:
                block = self._summed(first, weights)[:, :, None]
            information[:, self.spans[first], self.spans[second]] = -block
            information[:, self.spans[second], self.spans[first]] = -block.transpose(0, 2, 1)
        loglik = (rows.logliks * counts).sum(axis=1)
        return np.where(np.isfinite(information.sum(axis=(1, 2))), loglik, np.nan), gradient, information

    def _summed(self, part: int, values: Floats) -> Floats:
        return values @ self.columns[part] if part < len(self.columns) else values.sum(axis=1, keepdims=True)

    def maximise(self, counts: Floats, precision: float = FINE) -> MixtureOptima:
        with np.errstate(all="ignore"):
            first, *others = self.likelihood.starts(self.columns, counts)
        best = self.maximise_from(first, counts, precision)
        if others and len(weak := np.flatnonzero(~best.firm)):
            for start in others:
                found = self.maximise_from(start[weak], counts[weak], precision)
                is_better = ~best.converged[weak] | (found.loglik > best.loglik[weak] + 1e-5)
                best.put(weak, found, found.converged & is_better)
        return best

    @np.errstate(all="ignore")
    def maximise_from(
        self, start: Floats, counts: Floats, precision: float, rows: RowDerivatives | None = None
    ) -> MixtureOptima:
        """`start` may be a single one for all the fits. `rows` are its derivatives, if they are known."""
        loglik, gradient, information = self.totals(rows or self.derivatives(start), counts)
        start = np.broadcast_to(start, gradient.shape)
        optima = MixtureOptima(start.copy(), loglik, *np.zeros((3, len(counts)), dtype=bool))
        at, shares, active = optima.coefficients, np.ones(len(counts)), np.flatnonzero(np.isfinite(loglik))
        for count in range(_STEPS):
            if not len(active):
                break
            radius = 1.5 + np.linalg.norm(at[active] - start[active], axis=1, keepdims=True) / 2
            step, variances = _ascent(gradient[active], information[active], radius)
            decrement = (step * gradient[active]).sum(axis=1)
            is_stuck, enough = shares[active] < 1e-6, _LEVELLED if count < _MANY_STEPS else _CRAWLING
            if (done := (decrement < precision) | is_stuck).any():
                reach = np.hstack(self.predictors(step, offset=False))
                interior = done & (np.abs(reach).max(axis=1) < precision) & np.isfinite(variances[:, 0])
                # Rounding can hide a last small gain.
                levelled = (decrement < enough) | (is_stuck & (decrement < 1e-3))
                optima.converged[active], optima.interior[active] = interior | levelled, interior
                optima.firm[active] = interior & (variances[:, self.spans[0].stop :] < _FIRM_SE**2).all(axis=1)
                at[active[interior]] += step[interior]
                loglik[active[interior]] += decrement[interior] / 2
                going = ~(interior | levelled | is_stuck)
                active, step = active[going], step[going]
                if not len(active):
                    break
            trial = at[active] + shares[active, None] * step
            found = self.totals(self.derivatives(trial), counts[active])
            gains = found[0] > loglik[active]
            for kept, new in zip((at, loglik, gradient, information), (trial, *found), strict=True):
                kept[active[gains]] = new[gains]
            shares[active] = np.where(gains, np.minimum(4 * shares[active], 1), shares[active] / 4)
        return optima


def _ascent(gradient: Floats, information: Floats, radius: Floats) -> tuple[Floats, Floats]:
    """The step, at most `radius` along any axis, and the estimates' variances, or NaN where it is not concave."""
    values, axes = np.linalg.eigh(information)
    floor = 1e-15 * np.abs(values).max(axis=1, keepdims=True) + 1e-12
    lengths = np.einsum("fp,fpa->fa", gradient, axes) / np.maximum(np.abs(values), floor)
    step = np.einsum("fpa,fa->fp", axes, np.clip(lengths, -radius, radius))
    return step, np.einsum("fpa,fa->fp", axes**2, np.where(values > floor, 1 / values, np.nan))
