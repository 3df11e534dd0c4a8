"""The measures of predicted risks of a censored time."""

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints, ranks_of
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets.censored import curve_of, status_of
from prefect_parsimony.evaluation.diagnostics.bins import bins_of
from prefect_parsimony.evaluation.figures import Figure
from prefect_parsimony.evaluation.tested import Judged, Tested
from prefect_parsimony.schema.record.survival import AtTime, RiskBin, Survival

_EVENTS_PER_BIN, _FEWEST_BINS, _MOST_BINS = 25, 3, 10


def figures(judged: Judged) -> dict[str, Figure]:
    """Their intervals come from the jackknife, since each row also moves the others' weights."""
    rows, ranked = judged.rows, concordance(judged.rows, judged.predicted[:, -1])
    return {
        "concordance": Figure(np.nan if ranked is None else ranked, scale="logit"),
        "brier": Figure(float(rows.target.errors(rows, judged.predicted).mean()), scale="log"),
    }


def summary(tested: Tested) -> Survival:
    rows, times = tested.rows, np.array(tested.rows.target.risk_at)
    curve = curve_of(rows)
    happened, weights = curve.outcomes(times)
    own, constant = ((weights * (happened - each) ** 2).mean(axis=0) for each in (tested.predicted, tested.constant))
    at_times = [
        AtTime(
            time=times[at],
            followed=np.count_nonzero(rows.y >= times[at]),
            predicted=tested.predicted[:, at].mean(),
            observed=curve.risks(times)[at],
            brier=own[at],
            constant_brier=constant[at],
            calibration=_calibration(rows, tested.predicted[:, at], times[at], happened[:, at].sum()),
        )
        for at in np.flatnonzero(curve.reaches(times))
    ]
    events = int(status_of(rows).sum())
    return Survival(events=events, concordance=concordance(rows, tested.predicted[:, -1]), times=at_times)


def _calibration(rows: Sample, risks: Floats, time: float, events: float) -> list[RiskBin]:
    bins = bins_of(risks, int(np.clip(events // _EVENTS_PER_BIN, _FEWEST_BINS, _MOST_BINS)))
    members = (np.flatnonzero(bins == each) for each in range(bins.max() + 1))
    return [
        RiskBin(rows=len(own), predicted=risks[own].mean(), observed=curve.risks(np.array([time]))[0])
        for own in members
        if (curve := curve_of(rows.take(own))).reaches(np.array([time]))[0]
    ]


def concordance(rows: Sample, risks: Floats) -> float | None:
    """Harrell's C: the share of pairs in which the row that is known to fail first has the higher risk.

    Equal risks count half. A row that is censored at the time of an event outlasts it.
    """
    status = status_of(rows)
    turns = ranks_of(2 * ranks_of(-rows.y) + status.astype(int))  # type: ignore[arg-type]
    order = np.argsort(turns, kind="stable")
    # Rounding keeps predictions that are equal but for the last bits tied.
    ranks, failed = ranks_of(np.round(risks[order], 12)), status[order] > 0
    outlasting = np.searchsorted(turns[order], turns[order][failed])
    if not (pairs := int(outlasting.sum())):
        return None
    return _twice_below(ranks, outlasting, ranks[failed]) / 2 / pairs


def _twice_below(ranks: Ints, lengths: Ints, limits: Ints) -> int:
    """Over the first so many ranks, two for each that is below its limit and one for each that equals it.

    Each such stretch is a union of blocks whose sizes are powers of two, and all blocks of one size are sorted at once.
    """
    total, width, places = 0, int(ranks.max()) + 1, np.arange(len(ranks))
    for bit in range(int(lengths.max()).bit_length()):
        keys, uses = np.sort((places >> bit) * width + ranks), (lengths >> bit) & 1 > 0
        blocks = (lengths[uses] >> bit) - 1
        sought = np.sort(blocks * width + limits[uses])
        total += int(
            keys.searchsorted(sought).sum() + keys.searchsorted(sought, "right").sum() - 2 * (blocks << bit).sum()
        )
    return total
