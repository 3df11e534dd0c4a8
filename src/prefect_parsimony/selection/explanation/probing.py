"""Predictions for rows whose predictors have been changed, from which importance and effects are read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints, Labels, Values
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets.cap import Cap
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.model import Model
from prefect_parsimony.schema.formula.expressions import Column
from prefect_parsimony.selection.nesting import outer_folds
from prefect_parsimony.selection.study import Study

Change = dict[Column, Values]

_MOST_FITS = 3
_ENOUGH_TEST_ROWS = 1_000
_MOST_TRAINING_ROWS = 20_000
_CELLS_AT_ONCE = 2**21


@dataclass(frozen=True, eq=False)
class Probe:
    """A fit, and the rows on which it may be judged."""

    fitted: Fitted
    rows: Sample
    cap: Cap | None

    def drawn(self, count: int, generator: np.random.Generator) -> "Probe":
        """With so many of its rows. If it has fewer, each is taken about equally often."""
        return replace(self, rows=self.rows.take(np.resize(some_of(len(self.rows), count, generator), count)))

    def means(self, changes: Sequence[Change]) -> Floats:
        """Per change and row. Many changes share one call, since a call costs more than a few rows do."""
        width = max(len(self.fitted.design.names()), len(self.rows.columns), 1)
        step = max(_CELLS_AT_ONCE // (width * len(self.rows)), 1)
        return np.concatenate([self._means(changes[start : start + step]) for start in range(0, len(changes), step)])

    def _means(self, changes: Sequence[Change]) -> Floats:
        count = len(self.rows)
        stacked = self.rows.take(np.tile(np.arange(count), len(changes)))
        for position, change in enumerate(changes):
            for column, values in change.items():
                _numbers(stacked.columns[column])[position * count : (position + 1) * count] = _numbers(values)
        mean = self.fitted.predict(stacked).mean
        mean = self.cap.applied(mean, stacked) if self.cap else mean
        return mean.reshape(len(changes), count, *mean.shape[1:])


def probes(study: Study, model: Model, fitted: Fitted, generator: np.random.Generator) -> list[Probe]:
    """A model without a size can learn its rows by heart, so it is fitted again to leave some out. Raises `Failure`."""
    sample, cap = study.sample.only(model.columns), study.cap(study.sample)
    if model.engine.has_size:
        return [Probe(fitted, sample, cap)]
    folds = outer_folds(study, min(study.folds.count, _MOST_FITS))
    found: list[Probe] = []
    for fold in reversed(range(folds.count)):
        train, test = folds.split(sample, 0, fold)
        if len(train) > _MOST_TRAINING_ROWS:
            train = train.take(some_of(len(train), _MOST_TRAINING_ROWS, generator))
        found.append(Probe(model.fit(train), test, cap))
        if sum(len(probe.rows) for probe in found) >= _ENOUGH_TEST_ROWS:
            break
    return found


def some_of(count: int, most: int, generator: np.random.Generator) -> Ints:
    """Positions in order: all of them, or `most` drawn at random."""
    return np.arange(count) if count <= most else np.sort(generator.choice(count, most, replace=False))


def _numbers(values: Values) -> Floats | Ints:
    return values.codes if isinstance(values, Labels) else values
