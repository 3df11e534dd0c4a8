"""The deviance of a linear mixed model, profiled over the coefficients and the residual variance.

It is ln |Lambda' Z'WZ Lambda + I| + n ln(r^2 / n), where r^2 is the penalised residual sum of squares (Bates and
others, 2015). The Hessian is the average information of Gilmour, Thompson and Cullis (1995). Once the cross products
are formed, no step looks at a row.
"""

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.mixed.layout import Layout
from prefect_parsimony.engines.mixed.newton import Deviance, DevianceDerivatives, DeviancePoint
from prefect_parsimony.engines.mixed.system import Products, System
from prefect_parsimony.schema.failure import Failure

_ONLY_ROUNDING = 1e-11


class Profiled(Deviance):
    def __init__(self, layout: Layout, columns: Floats, y: Floats, weights: Floats) -> None:
        both = np.column_stack([columns, y])
        weighted = both * weights[:, None]
        self.layout, self.rows, self.products = layout, len(y), Products(layout, weights)
        self.sums, self.squares = layout.transposed @ weighted, both.T @ weighted

    def evaluate(self, parameters: Floats, near: DeviancePoint | None) -> DeviancePoint | None:
        system = System(self.products, self.layout.factors(parameters))
        solved = system.conditional.times(self.sums)
        squares = self.squares - self.sums.T @ solved
        coefficients = np.linalg.solve(squares[:-1, :-1], squares[:-1, -1])
        residual = np.append(-coefficients, 1.0)
        if (remaining := float(squares[-1] @ residual)) <= _ONLY_ROUNDING * self.squares[-1, -1]:
            raise Failure("perfect-fit.groups")
        effects, variance = solved @ residual, remaining / self.rows
        scores = self.sums @ residual - self.products.times(effects)
        deviance = system.log_determinant + self.rows * np.log(variance)
        return DeviancePoint(parameters, deviance, system, coefficients, effects, scores, variance)

    def derivatives(self, point: DeviancePoint) -> DevianceDerivatives:
        layout, system, variance = self.layout, point.system, point.dispersion
        pairs = zip(system.traces(), layout.by_level(point.scores), strict=True)
        slopes: list[Floats] = [trace - scores.T @ scores / variance for trace, scores in pairs]
        gradient, curvature = layout.chain(system.factors, slopes)
        directions = layout.directions(system.factors, point.scores)
        information = profiled_information(system, directions, self.sums[:, :-1], self.squares[:-1, :-1])[0]
        shared = point.scores @ directions / variance
        return DevianceDerivatives(
            gradient, information / variance - shared[:, None] * shared / self.rows + curvature, slopes
        )


def profiled_information(system: System, directions: Floats, sums: Floats, squares: Floats) -> tuple[Floats, ...]:
    """For the columns U = Z directions: U' V^-1 U less what X explains of it, X' V^-1 U, and X' V^-1 X.

    `sums` is Z'WX and `squares` is X'WX.
    """
    moved, solved = system.products.times(directions), system.conditional.times(sums)
    cross, fixed = sums.T @ directions - solved.T @ moved, squares - sums.T @ solved
    own = moved.T @ (directions - system.conditional.times(moved))
    return own - cross.T @ np.linalg.solve(fixed + 1e-13 * np.trace(fixed) * np.eye(len(fixed)), cross), cross, fixed
