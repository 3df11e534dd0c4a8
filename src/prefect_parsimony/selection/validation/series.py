"""What a forecast needs of its times and its candidates."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from prefect_parsimony.data.sample import Sample, TestedSteps
from prefect_parsimony.data.times.occasions import require_holidays
from prefect_parsimony.data.times.timeline import Timeline, spell_time
from prefect_parsimony.engines.forecasting.keys import PretrainedKeys, SeriesKeys
from prefect_parsimony.evaluation.blocks import fed_back
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.spec import Spec

CHECKS = ("series-gaps", "short-series")
_FEW_ORIGINS = 3


def require_even_steps(name: str, timeline: Timeline) -> None:
    """Raises `SpecError`."""
    steps = timeline.steps
    if not timeline.is_even:
        odd = spell_time(timeline.distinct[np.abs(steps - np.round(steps)).argmax()])
        raise SpecError(
            f"A forecast needs evenly spaced times, and {odd} in {name} lies between two steps. Correct it, set "
            "`data.frequency`, or set that to `observed` to count each time as one step."
        )
    if len(steps) and steps[-1] + 1 > 3 * len(steps):
        widest = int(np.diff(steps).argmax())
        before, after = map(spell_time, timeline.distinct[widest : widest + 2])
        raise SpecError(
            f"Most steps of {name} have no row; the widest gap lies between {before} and {after}. Correct a mistyped "
            "time, add the rows whose response was zero, or set `data.frequency`."
        )


def with_tested_steps(sample: Sample, folds: Folds) -> Sample:
    if folds.origins is None or sample.step is None or sample.context is None or before_format(3):
        return sample
    tested = TestedSteps(int(folds.origins[0]), int(sample.step[-1]), int(sample.step[0]))
    return replace(sample, context=replace(sample.context, tested=tested))


def inspect_series(spec: Spec, sample: Sample, folds: Folds, loss: Loss, set_aside: int = 0) -> Iterator[Finding]:
    """Raises `SpecError` where earlier forecasts cannot stand in for the response's lags.

    `set_aside` counts the rows that another finding names, and which are no gaps.
    """
    assert sample.step is not None and sample.context
    horizon = sample.context.horizon
    if spec.data.holidays:
        require_holidays(spec.data.holidays, sample.context.calendar)
        if not any(issubclass(entry.keys_type, SeriesKeys) for entry in spec.candidates):
            raise SpecError("data.holidays: only a model of the series uses them. Add `{structural: true}`.")
    if networks := [keys.pretrained for entry in spec.candidates if isinstance(keys := entry.own_keys, PretrainedKeys)]:
        yield finding("note", "pretrained", names=listing(networks))
    has_values = sample.target.has_intervals
    if fed_back(sample) and not (has_values and loss.needs == "mean"):
        cause = f"give {loss.name} no distribution" if has_values else "cannot stand in for an outcome"
        raise SpecError(
            f"horizon: inside a block, lags of {spec.response} become forecast means, which {cause}. Use lags of "
            f"{horizon} or more."
        )
    steps = pd.Series(sample.step).groupby(sample.series)
    if (absent := int((steps.max() - steps.min() + 1).sum() - len(sample) - set_aside)) > 0:
        share = absent / (absent + len(sample))
        yield finding("warning" if share > 0.01 else "note", "series-gaps", count=absent, share=share)
    if folds.origins is None:
        return
    tested = folds.assignment[0] >= 0
    reach = int((sample.step[tested] - folds.origins[folds.assignment[0, tested]]).max())
    if reach < horizon:
        yield finding("warning", "short-series.horizon", tested=reach, horizon=horizon)
    elif folds.count < _FEW_ORIGINS:
        yield finding("warning", "short-series", origins=folds.count)
