"""The nested estimate, from the replays of the outer folds."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, ranks_of
from prefect_parsimony.evaluation.losses.naive import last_values
from prefect_parsimony.evaluation.losses.summary import score_by_units, score_of
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.record.basics import Score
from prefect_parsimony.schema.record.trust import Estimate
from prefect_parsimony.selection.assessment.signal import global_p_value
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.nesting import folds_agree, inner_folds, outer_folds
from prefect_parsimony.selection.replays import Replayed, ReplayPlan
from prefect_parsimony.selection.study import Study

_LEVEL = 0.01
_SHUFFLES = 5
_BLOCKS = 20
_CLEAR_IN_ONE_SPLIT = 3  # standard errors


class _Tested(NamedTuple):
    predicted: Floats
    losses: Floats
    """Per shuffle and fold."""


class OuterScores:
    """The outer folds' predictions of the procedure and its yardsticks, and their losses.

    A fold too small to split again is left out. One in which every candidate fails is often the hardest, so it stays,
    with the predictions that cross-validation gave it for the chosen model. One split alone takes its standard error
    from blocks of its test rows.
    """

    def __init__(self, study: Study, decision: Decision, replays: Sequence[Replayed]) -> None:
        outer = [each for each in replays if each.plan.kind == "outer"]
        self.study, self.decision, self.plan = study, decision, outer[0].plan
        self.folds = outer_folds(study, self.plan.count, 1 + max(each.plan.shuffle for each in outer))
        self.constant_predictions = study.loss.baseline_out_of_fold(study.sample, self.folds)
        self.decided = sorted({e.plan.index for e in outer} - {e.plan.index for e in outer if not e.splittable})
        self.scored, self.counted = self.folds, self.decided
        if len(outer) == 1 and self.decided and (blocks := _in_blocks(study, self.folds.testing(0, self.plan.index))):
            self.scored, self.counted = blocks, list(range(blocks.count))
        chosen = np.full(self.constant_predictions.shape, np.nan)
        if any(each.splittable and each.predicted is None for each in outer):
            with suppress(Failure):
                chosen = decision.model.out_of_fold(study.sample, self.folds, study.loss.needs).predicted
        averaged = chosen.copy()
        for each in outer:
            if each.predicted is not None:
                place = each.plan.shuffle, self.folds.testing(each.plan.shuffle, each.plan.index)
                chosen[place] = each.predicted
                averaged[place] = each.predicted if each.averaged is None else each.averaged
        self.chosen, self.averaged = self._tested(chosen), self._tested(averaged)

    def _tested(self, predicted: Floats) -> _Tested:
        return _Tested(predicted, self.study.loss.by_fold(self.scored, self.study.sample, predicted))

    def _by_folds(self, losses: Floats, less: Floats | float = 0.0) -> Score | None:
        if len(self.counted) < 2:
            return None
        with np.errstate(invalid="ignore"):
            return score_of((losses - less)[:, self.counted], self.scored.sizes[:, self.counted])

    def _score(self, of: _Tested) -> Score | None:
        """Its standard error is at least that of the tested rows or groups.

        A few folds can agree by chance, and stratified ones hide the luck in the share of each class.
        """
        sample, loss, score = self.study.sample, self.study.loss, self._by_folds(of.losses)
        if score is None or not loss.by_row or self.folds.train_before is not None or before_format(3):
            return score
        tested = np.isin(self.scored.assignment[0], self.counted)
        units = ranks_of((sample.rows if sample.group is None else sample.group)[tested])
        own = score_by_units(loss.rows(sample, of.predicted[0])[tested], sample.prior_weights[tested], units)
        return Score(mean=score.mean, se=max(score.se, own.se if own else 0))

    def estimate(self) -> Estimate | None:
        if (own := self._score(self.chosen)) is None:
            return None
        constant = self._tested(self.constant_predictions)
        gain, last_value = self._by_folds(constant.losses, self.chosen.losses), None
        if (
            self.folds.train_before is not None
            and self.study.loss.needs == "mean"
            and not self.study.sample.target.shape
        ):
            last = last_values(self.study.sample, self.folds)
            last_value = self._score(self._tested(np.where(np.isnan(last), self.constant_predictions, last)))
        return Estimate(
            mean=own.mean,
            se=own.se,
            outer_folds=len(self.decided),
            inner_repeats=self.plan.repeats,
            inner_folds=self.plan.inner_folds,
            shuffles=self.folds.repeats,
            p_value=global_p_value(self.study, self.decision),
            constant=self._score(constant),
            gain=gain,
            last_value=last_value,
            beats_constant=gain is None or _clear(gain, own),
        )

    def averaging(self) -> tuple[Score | None, Score | None, bool | None]:
        """The average's loss, its gain over the single model, and whether that gain is clear."""
        estimate, gain = self._score(self.averaged), self._by_folds(self.chosen.losses, self.averaged.losses)
        return estimate, gain, _clear(gain, estimate) if gain and estimate else None


def _in_blocks(study: Study, tested: Flags) -> Folds | None:
    """Folds of the tested rows alone, which keep groups and copies whole."""
    if (blocks := inner_folds(study, study.sample.take(tested), 1, _BLOCKS)) is None:
        return None
    assignment = np.full((1, len(tested)), -1)
    assignment[:, tested] = blocks.assignment
    return Folds.of(blocks.scheme, assignment, study.sample)


def needed_gain(estimate: Estimate, gain: Score) -> float:
    """The gain over a constant under which the predictors have not been shown to help.

    Outer folds have little power. Where the likelihood ratio test finds a signal, they need only not contradict it.
    """
    return -2 * gain.se if estimate.p_value is not None and estimate.p_value < _LEVEL else gain.se


def further_replays(study: Study, decision: Decision, replays: Sequence[Replayed]) -> list[ReplayPlan]:
    """Where the gain over a constant is in doubt: the folds beside one split, or else those of other shuffles.

    One split is also too little if the folds differ widely. Its own rows could not show that, and the main run's do.
    """
    outer = [each.plan for each in replays if each.plan.kind == "outer"]
    if len(outer) == 1:
        further = [replace(outer[0], index=index) for index in range(1, outer[0].count)]
    else:
        shuffles = range(1, min(study.folds.repeats, _SHUFFLES))
        further = [replace(plan, shuffle=shuffle) for shuffle in shuffles for plan in outer]
    if not further or before_format(2) or (decision.model.is_constant and len(outer) > 1):
        return []
    estimate = OuterScores(study, decision, replays).estimate()
    if not (estimate and (gain := estimate.gain)):
        return []
    if len(outer) == 1:
        board, chosen = decision.board, decision.chosen
        is_typical = folds_agree(study, board.cv_mean[chosen], board.cv_se[chosen])
        return [] if is_typical and gain.mean > _CLEAR_IN_ONE_SPLIT * gain.se else further
    return further if abs(gain.mean - needed_gain(estimate, gain)) < gain.se else []


def _clear(gain: Score, loss: Score) -> bool:
    """Whether a gain is above its standard error, and above rounding."""
    return gain.mean > max(gain.se, 1e-9 * abs(loss.mean))
