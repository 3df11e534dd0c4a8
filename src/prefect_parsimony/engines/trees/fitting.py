"""A tree ensemble fitted to one set of rows, and its predictions."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Flags, Floats, Ints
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
from prefect_parsimony.engines.trees.coding import Coding, single
from prefect_parsimony.engines.trees.keys import TreeKeys
from prefect_parsimony.engines.trees.shap import in_turns, tree_contributions
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.formula.expressions import Column

FILE = "trees.npz"
COUNTS = ("poisson", "negative_binomial")
_SKEWED = 0.5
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
class Trees(Explains, Fitted):
    design: Design
    coding: Coding
    ensemble: Ensemble
    pairs: Sequence[tuple[int, int]] = field(default=(), kw_only=True)
    """Of the terms of additive trees. Only the record needs them."""

    def forms(self, model: Model) -> dict[str, str]:
        if not self.pairs:
            return {}
        columns = [",".join(column.name for column in block.term.columns) for block in model.blocks]
        return {model.name: " + ".join(f"{columns[one]}:{columns[other]}" for one, other in self.pairs)}


@dataclass(eq=False)
class FittedTrees(Trees):
    family: str
    output: Output
    alpha: float = 0.0
    """Of a negative binomial."""

    def predict(self, sample: Sample) -> Prediction:
        rate = self.output.mean(self.ensemble.total(self.coding.matrix(sample)))
        mean = rate if sample.exposure is None else rate * sample.exposure
        return Prediction(mean, None if self.family == "gaussian" else partial(self._log_density, sample, mean))

    def contributions(self, sample: Sample, background: Sample) -> Contributions:
        matrix, typical = map(self.coding.matrix, (sample, background))
        own, output = tree_contributions(self.ensemble, matrix, _behind(self.coding), typical), self.output
        rate = replace(own, link=output.link).on("identity").times(output.unit).shifted(output.shift)
        return rate.on(TreeKeys.links[self.family][0])

    def _log_density(self, sample: Sample, mean: Floats) -> Floats:
        family = FAMILIES[self.family](TreeKeys.links[self.family][0])
        _refuse(family.outside_support(sample), self.family, sample)
        with np.errstate(divide="ignore"):
            return family.logliks(sample, mean, self.alpha)

    def store(self) -> Stored:
        state = {"output": asdict(self.output), "dispersion": self.alpha}
        return Stored(self.coding.state() | state, {FILE: self.ensemble.to_bytes()})


@dataclass(eq=False)
class ClassTrees(Trees):
    """The leaves of a forest add up to the probabilities, and those of boosted trees to each class's logit."""

    presence: Presence

    def predict(self, sample: Sample) -> Prediction:
        matrix = self.coding.matrix(sample)
        if self.ensemble.nodes.value.ndim == 2:
            return self.presence.prediction(self.ensemble.total(matrix), sample)
        probabilities = special.softmax(self.ensemble.totals(matrix, len(self.presence)), axis=1)
        return self.presence.prediction(np.maximum(probabilities, FLOOR), sample)

    def contributions(self, sample: Sample, background: Sample) -> Contributions:
        matrix, typical = map(self.coding.matrix, (sample, background))
        of = partial(tree_contributions, matrix=matrix, columns=_behind(self.coding), typical=typical)
        if self.ensemble.nodes.value.ndim == 2:
            return of(self.ensemble).on("logit").widened(self.presence)
        return against_the_rest(list(map(of, in_turns(self.ensemble, len(self.presence))))).widened(self.presence)

    def store(self) -> Stored:
        return Stored(self.coding.state() | self.presence.state(), {FILE: self.ensemble.to_bytes()})


def restore(model: Model, design: Design, stored: Stored) -> Fitted:
    state = stored.state
    ensemble, coding = Ensemble.from_bytes(stored.files[FILE]), Coding.restored(design, state)
    if presence := Presence.restored(state):
        return ClassTrees(design, coding, ensemble, presence)
    return FittedTrees(design, coding, ensemble, str(model.family), Output(**state["output"]), state["dispersion"])


def fit(model: Model, sample: Sample, *, is_final: bool = False) -> Fitted:
    """With an exposure it fits the rate, weighted by the exposure."""
    classes, y, weights = len(sample.target.classes), sample.observed, sample.prior_weights
    if sample.exposure is not None:
        y, weights = y / sample.exposure, weights * sample.exposure
    weights = weights / weights.mean()
    coding, matrix = Coding.learn(*Design.learn(model.blocks, model.intercept, sample), None if classes else y, weights)
    budget = TreeBudget.final(len(y), matrix.shape[1], classes) if is_final else TreeBudget()
    if classes:
        fitted: Trees = _of_classes(model, sample, coding, matrix, weights, budget)
    else:
        fitted = _of_numbers(model, sample, coding, matrix, y, weights, budget)
    if is_final:
        fitted.ensemble = fitted.ensemble.covered(matrix)
    fitted.stamp = sample.stamp()
    return fitted


def _of_numbers(
    model: Model, sample: Sample, coding: Coding, matrix: Floats, y: Floats, weights: Floats, budget: TreeBudget
) -> FittedTrees:
    keys, family = TreeKeys(**model.params), str(model.family)
    signs = column_signs(coding.design, sample, model.directions)[coding.places]
    if family == "negative_binomial":
        _refuse(FAMILIES[family]("log").outside_support(sample), family, sample)
    elif family != "gaussian":
        _refuse((y < 0) | (y > (1 if family == "binomial" else np.inf)), family, sample)
    mean, is_boosted = float(np.average(y, weights=weights)), keys.trees != "forest" and np.ptp(y)
    grown_as = "poisson" if is_boosted and family == "gaussian" and _is_skewed_amount(y) else family
    # Both libraries have absolute tolerances, so the response is brought to a unit scale.
    shift, unit = (mean, float(y.std())) if grown_as == "gaussian" else (0.0, mean if grown_as in COUNTS else 1.0)
    y = single((y - shift) / (unit or 1.0)).astype(float)  # rounding then settles no tie between splits
    if is_boosted and np.ptp(y):
        grown = boosting.boost(keys, grown_as, matrix, y, weights, sample, model.seed, budget, coding, signs)
        output = Output(TreeKeys.links[grown_as][0], shift, unit)
    else:
        grown = _forest(keys, family, matrix, y, weights, model.seed, budget, signs)
        share = 0.0 if family == "gaussian" else _OVERALL_SHARE
        output = Output("identity", shift + share * mean, (1 - share) * unit)
    unfitted = grown.unfitted
    alpha = _alpha(sample, output.shift + output.unit * unfitted, mean) if unfitted is not None and mean else 0.0
    return FittedTrees(coding.design, coding, grown.ensemble, family, output, alpha, pairs=grown.pairs)


def _is_skewed_amount(y: Floats) -> bool:
    """Effects on it tend to multiply. Poisson's deviance grows trees on the log scale, and still aims at the mean."""
    if before_format(3) or y.min() < 0:
        return False
    return bool(np.mean(((y - y.mean()) / y.std()) ** 3) > _SKEWED)


def _behind(coding: Coding) -> list[tuple[Column, ...]]:
    columns = columns_behind(coding.design)
    return [columns[place] for place in coding.places]


def _alpha(sample: Sample, rates: Floats, overall: float) -> float:
    """From rates that their own rows did not shape, since trees fit those rows too well."""
    known = np.isfinite(rates)
    if not sample.y[known].any():  # such rows say nothing of the spread, and that about a constant bounds it
        rates, known = np.full(len(sample), overall), np.ones(len(sample), dtype=bool)
    return Counts(sample.only(()).take(known)).best_alpha((rates * np.exp(sample.offset))[known])


def _of_classes(
    model: Model, sample: Sample, coding: Coding, matrix: Floats, weights: Floats, budget: TreeBudget
) -> ClassTrees:
    keys, presence = TreeKeys(**model.params), Presence.of(sample)
    codes = presence.codes(sample)
    if keys.trees != "forest" and len(presence) > 1:
        grown = boosting.boost(keys, "multinomial", matrix, 1.0 * codes, weights, sample, model.seed, budget, coding)
    else:
        indicators = np.eye(len(presence))[codes]
        shrunk = (1 - _OVERALL_SHARE) * indicators + _OVERALL_SHARE * np.average(indicators, axis=0, weights=weights)
        grown = _forest(keys, "multinomial", matrix, shrunk, weights, model.seed, budget)
    return ClassTrees(coding.design, coding, grown.ensemble, presence, pairs=grown.pairs)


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


def _refuse(outside: Flags, family: str, sample: Sample) -> None:
    if outside.any():
        kind = "binomial" if family == "binomial" else "count"
        row = int(sample.rows[outside].min()) + 1
        raise Failure(f"response-support.{kind}", {"family": family, "count": int(outside.sum()), "row": row})
