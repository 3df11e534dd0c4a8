"""The checks of the chosen model. An engine gives the residuals and distances, and they are judged here."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.conditioning import Basis, r_factor_of
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.diagnostics import residuals
from prefect_parsimony.evaluation.diagnostics.bins import binned
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.trust import ChosenModel, Diagnostics, Influence

_COOK_LIMIT = 0.5
_MOST_INFLATION = 10
_FEWEST_EVENTS = 10

ENOUGH_ROWS = 300_000
"""To test a model on. More would narrow no interval that matters, and take gigabytes."""


class Examination(NamedTuple):
    model: ChosenModel
    findings: list[Finding]
    checked: set[str]
    """The codes of the checks that ran."""

    def stating(self, **facts: Any) -> "Examination":
        """With these fields of its model replaced."""
        return self._replace(model=self.model.model_copy(update=facts))


class Checklist:
    """Each method runs one check, and notes its code, its findings and its part of the record's diagnostics."""

    def __init__(self, earlier: Examination | None = None) -> None:
        model, findings, checked = earlier or Examination(ChosenModel(), [], set())
        self.model, self.findings, self.checked = model, [*findings], {*checked}
        self.diagnostics = dict(model.diagnostics)

    def note(self, code: str, findings: Iterable[Finding] = (), **diagnostics: Any) -> None:
        self.checked.add(code)
        self.findings += findings
        self.diagnostics |= diagnostics

    def calibration(
        self, means: Floats, standardised: Floats, curve: tuple[Floats, Floats, Floats], *, test: bool = True
    ) -> None:
        """`curve` is drawn, and is as `calibration_curve` gives it. The `test` needs independent errors."""
        self.diagnostics |= {"residuals": binned(means, standardised), "calibration": binned(*curve, 10)}
        if test:
            self.note("miscalibrated", residuals.calibration(means, standardised))

    def influence(self, sample: Sample, cook: Floats) -> None:
        fifth = np.sort(np.nan_to_num(cook, nan=-1))[-5:][0]  # a stable sort of all the rows is far slower
        largest = np.flatnonzero(~(cook < fifth))
        worst = largest[np.argsort(-cook[largest], kind="stable")[:5]]
        shown = [Influence(row=sample.rows[row] + 1, cook=cook[row]) for row in worst]
        self.note("influential-rows", influence=shown, influence_limit=_COOK_LIMIT)
        if count := int((cook > _COOK_LIMIT).sum()):
            rows = listing(sample.rows[worst[:count]] + 1)
            self.findings.append(finding("warning", "influential-rows", count=count, rows=rows))

    def collinearity(self, design: Design, basis: Basis) -> None:
        """Terms built from the same column, as x and I(x^2) are, overlap by design and are passed over."""
        inflation, terms = _variance_inflation(design, basis), [block.term for block in design.blocks]
        uses = Counter(name for term in terms for name in {column.name for column in term.columns})
        alone = [term.label for term in terms if all(uses[column.name] == 1 for column in term.columns)]
        self.note("collinearity", inflation=inflation)
        if high := [label for label in alone if inflation.get(label, 0) > _MOST_INFLATION]:
            worst = max(inflation[label] for label in high)
            self.findings.append(finding("warning", "collinearity", terms=listing(high), worst=worst))

    def shape(self, quantile_residuals: Floats) -> None:
        pairs = residuals.quantile_pairs(quantile_residuals)
        self.note("residual-shape", residuals.shape(quantile_residuals), quantiles=pairs)

    def spread(self, means: Floats, standardised: Floats) -> None:
        self.note("residual-spread", residuals.spread(means, standardised))

    def events(self, events: float, parameters: float) -> None:
        """`parameters` leaves out the intercept."""
        ratio = events / max(parameters, 1)
        self.note("few-events", events_per_parameter=ratio)
        if ratio < _FEWEST_EVENTS:
            self.findings.append(finding("warning", "few-events", ratio=ratio, needed=_FEWEST_EVENTS))

    def examination(self, **facts: Any) -> Examination:
        """`facts` are further fields of the record's chosen model."""
        fields = dict(self.model) | facts | {"diagnostics": Diagnostics(**self.diagnostics)}
        return Examination(ChosenModel(**fields), self.findings, self.checked)


def tested_once(model: Model, sample: Sample, folds: Folds) -> tuple[Floats, Sample]:
    """The out-of-fold means of the first repeat, and the rows that have one."""
    key = "once", model.identity, model.seed, sample.stamp()
    if key not in folds.remembered:
        folds.remembered[key] = model.out_of_fold(sample, folds.first())
    predicted, tested = folds.remembered[key].predicted[0], folds.assignment[0] >= 0
    return predicted[tested], sample.only(()).take(tested)


def calibration_curve(model: Model, sample: Sample, folds: Folds) -> tuple[Floats, Floats, Floats]:
    """Each out-of-fold mean, what it is compared with, and its weight."""
    if len(sample) > ENOUGH_ROWS and folds.train_before is None and not before_format(3):
        sample = sample.take(some := thinned(sample, ENOUGH_ROWS))
        folds = Folds.of(folds.scheme, folds.assignment[:1, some], sample)
    predicted, rows = tested_once(model, sample, folds)
    return rows.target.paired(rows, predicted)


def thinned(sample: Sample, most: int) -> slice:
    """Evenly spaced rows, no more than so many."""
    return slice(None, None, -(-len(sample) // most))


def _variance_inflation(design: Design, basis: Basis) -> dict[str, float]:
    """Fox and Monette's generalised variance inflation, to the power of one over the term's columns."""
    if not design.intercept or len(design.blocks) < 2:
        return {}
    r_factor, inflation = np.linalg.inv(basis.transform), {}
    for block, span in zip(design.blocks, design.spans(), strict=True):
        if len(own := np.flatnonzero(np.isin(basis.kept, span))):
            sizes = [r_factor_of(part).diagonal() for part in (r_factor[:, own], basis.transform[own].T)]
            inflation[block.term.label] = float(np.exp(2 * np.log(np.abs(sizes)).sum() / len(own)))
    return inflation
