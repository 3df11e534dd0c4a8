"""A tree ensemble fitted to one set of rows, and its predictions."""

from dataclasses import asdict, dataclass, replace
from functools import partial

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.conditioning import Scaling
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.categorical.predictor import FLOOR
from prefect_parsimony.engines.categorical.presence import Presence
from prefect_parsimony.engines.contributions import Contributions, Explains, against_the_rest, columns_behind
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.engines.glm.dispersion import Counts
from prefect_parsimony.engines.glm.families import FAMILIES
from prefect_parsimony.engines.glm.links import LINKS
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.sweeps import column_signs
from prefect_parsimony.engines.trees import boosting
from prefect_parsimony.engines.trees.arrays import Ensemble, Grown
from prefect_parsimony.engines.trees.budget import TreeBudget
from prefect_parsimony.engines.trees.keys import TreeKeys
from prefect_parsimony.engines.trees.shap import in_turns, tree_contributions
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.schema.failure import Failure

FILE = "trees.npz"
COUNTS = ("poisson", "negative_binomial")
_OVERALL_SHARE = 0.01  # of a forest's probability or rate, which keeps it off zero, where its loss is infinite


@dataclass(frozen=True)
class Output:
    """From the sum of the leaves to the mean: shift + unit * inverse link(sum)."""

    link: str = "identity"
    shift: float = 0.0
    unit: float = 1.0

    def mean(self, total: Floats) -> Floats:
        return self.shift + self.unit * LINKS[self.link].mean(total)


@dataclass(eq=False)
class FittedTrees(Explains, Fitted):
    family: str
    design: Design
    scaling: Scaling
    ensemble: Ensemble
    output: Output
    alpha: float = 0.0
    """Of a negative binomial."""

    def predict(self, sample: Sample) -> Prediction:
        rate = self.output.mean(self.ensemble.total(_matrix(self.design, self.scaling, sample)))
        mean = rate if sample.exposure is None else rate * sample.exposure
        return Prediction(mean, None if self.family == "gaussian" else partial(self._log_density, sample, mean))

    def contributions(self, sample: Sample, background: Sample) -> Contributions:
        matrix, typical = (_matrix(self.design, self.scaling, rows) for rows in (sample, background))
        own, output = tree_contributions(self.ensemble, matrix, columns_behind(self.design), typical), self.output
        rate = replace(own, link=output.link).on("identity").times(output.unit).shifted(output.shift)
        return rate.on(TreeKeys.links[self.family][0] if output.link == "identity" else output.link)

    def _log_density(self, sample: Sample, mean: Floats) -> Floats:
        family = FAMILIES[self.family](TreeKeys.links[self.family][0])
        _refuse(family.outside_support(sample), self.family, sample)
        with np.errstate(divide="ignore"):
            return family.logliks(sample, mean, self.alpha)

    def store(self) -> Stored:
        state = {"output": asdict(self.output), "dispersion": self.alpha}
        return Stored(self.scaling.state() | state, {FILE: self.ensemble.to_bytes()})


@dataclass(eq=False)
class ClassTrees(Explains, Fitted):
    """The leaves of a forest add up to the probabilities, and those of boosted trees to each class's logit."""

    design: Design
    scaling: Scaling
    ensemble: Ensemble
    presence: Presence

    def predict(self, sample: Sample) -> Prediction:
        matrix = _matrix(self.design, self.scaling, sample)
        if self.ensemble.nodes.value.ndim == 2:
            return self.presence.prediction(self.ensemble.total(matrix), sample)
        probabilities = special.softmax(self.ensemble.totals(matrix, len(self.presence)), axis=1)
        return self.presence.prediction(np.maximum(probabilities, FLOOR), sample)

    def contributions(self, sample: Sample, background: Sample) -> Contributions:
        matrix, typical = (_matrix(self.design, self.scaling, rows) for rows in (sample, background))
        of = partial(tree_contributions, matrix=matrix, columns=columns_behind(self.design), typical=typical)
        if self.ensemble.nodes.value.ndim == 2:
            return of(self.ensemble).on("logit").widened(self.presence)
        return against_the_rest(list(map(of, in_turns(self.ensemble, len(self.presence))))).widened(self.presence)

    def store(self) -> Stored:
        return Stored(self.scaling.state() | self.presence.state(), {FILE: self.ensemble.to_bytes()})


def restore(model: Model, design: Design, stored: Stored) -> Fitted:
    ensemble, scaling, state = Ensemble.from_bytes(stored.files[FILE]), Scaling.restored(stored.state), stored.state
    if presence := Presence.restored(state):
        return ClassTrees(design, scaling, ensemble, presence)
    return FittedTrees(str(model.family), design, scaling, ensemble, Output(**state["output"]), state["dispersion"])


def fit(model: Model, sample: Sample, *, is_final: bool = False) -> Fitted:
    design, matrix = Design.learn(model.blocks, model.intercept, sample)
    scaling = Scaling.standardising(matrix)
    budget = TreeBudget.final(len(matrix), matrix.shape[1], len(sample.target.classes)) if is_final else TreeBudget()
    matrix = _single(scaling.apply_in_place(matrix))
    fitted = (_of_classes if sample.target.classes else _of_numbers)(model, sample, design, scaling, matrix, budget)
    if is_final:
        fitted.ensemble = fitted.ensemble.covered(matrix)
    fitted.stamp = sample.stamp()
    return fitted


def _of_numbers(
    model: Model, sample: Sample, design: Design, scaling: Scaling, matrix: Floats, budget: TreeBudget
) -> FittedTrees:
    """With an exposure it fits the rate, weighted by the exposure."""
    keys, family = TreeKeys(**model.params), str(model.family)
    signs = column_signs(design, sample, model.directions)
    y, weights = sample.observed, sample.prior_weights
    if sample.exposure is not None:
        y, weights = y / sample.exposure, weights * sample.exposure
    if family == "negative_binomial":
        _refuse(FAMILIES[family]("log").outside_support(sample), family, sample)
    elif family != "gaussian":
        _refuse((y < 0) | (y > (1 if family == "binomial" else np.inf)), family, sample)
    weights = weights / weights.mean()
    mean = float(np.average(y, weights=weights))
    # Both libraries have absolute tolerances, so the response is brought to a unit scale.
    shift, unit = (mean, float(y.std())) if family == "gaussian" else (0.0, mean if family in COUNTS else 1.0)
    y = _single((y - shift) / (unit or 1.0)).astype(float)  # rounding then settles no tie between splits
    if keys.trees == "boosted" and np.ptp(y):
        ensemble, unfitted = boosting.boost(keys, family, matrix, y, weights, sample, model.seed, budget, signs)
        output = Output(TreeKeys.links[family][0], shift, unit)
    else:
        ensemble, unfitted = _forest(keys, family, matrix, y, weights, model.seed, budget, signs)
        share = 0.0 if family == "gaussian" else _OVERALL_SHARE
        output = Output("identity", shift + share * mean, (1 - share) * unit)
    alpha = _alpha(sample, output.shift + output.unit * unfitted, mean) if unfitted is not None and mean else 0.0
    return FittedTrees(family, design, scaling, ensemble, output, alpha)


def _alpha(sample: Sample, rates: Floats, overall: float) -> float:
    """From rates that their own rows did not shape, since trees fit those rows too well."""
    known = np.isfinite(rates)
    if not sample.y[known].any():  # such rows say nothing of the spread, and that about a constant bounds it
        rates, known = np.full(len(sample), overall), np.ones(len(sample), dtype=bool)
    return Counts(sample.only(()).take(known)).best_alpha((rates * np.exp(sample.offset))[known])


def _of_classes(
    model: Model, sample: Sample, design: Design, scaling: Scaling, matrix: Floats, budget: TreeBudget
) -> ClassTrees:
    keys, presence = TreeKeys(**model.params), Presence.of(sample)
    codes, weights = presence.codes(sample), sample.prior_weights / sample.prior_weights.mean()
    if keys.trees == "boosted" and len(presence) > 1:
        ensemble = boosting.boost(
            keys, "multinomial", matrix, codes.astype(float), weights, sample, model.seed, budget
        ).ensemble
    else:
        indicators = np.eye(len(presence))[codes]
        shrunk = (1 - _OVERALL_SHARE) * indicators + _OVERALL_SHARE * np.average(indicators, axis=0, weights=weights)
        ensemble = _forest(keys, "multinomial", matrix, shrunk, weights, model.seed, budget).ensemble
    return ClassTrees(design, scaling, ensemble, presence)


def _forest(
    keys: TreeKeys,
    family: str,
    matrix: Floats,
    y: Floats,
    weights: Floats,
    seed: int,
    budget: TreeBudget,
    signs: Ints | None = None,
) -> Grown:
    from prefect_parsimony.engines.trees import forest  # scikit-learn's trees are slow to import

    return forest.grow(keys, family, matrix, y, weights, seed, budget, signs)


def _matrix(design: Design, scaling: Scaling, sample: Sample) -> Floats:
    return _single(scaling.apply_in_place(design.matrix(sample)))


def _single(matrix: Floats) -> Floats:
    """In single precision, as scikit-learn compares them, so that a stored tree splits as it was grown."""
    with np.errstate(over="ignore"):
        return matrix.astype(np.float32)


def _refuse(outside: Flags, family: str, sample: Sample) -> None:
    if outside.any():
        kind = "binomial" if family == "binomial" else "count"
        row = int(sample.rows[outside].min()) + 1
        raise Failure(f"response-support.{kind}", {"family": family, "count": int(outside.sum()), "row": row})
