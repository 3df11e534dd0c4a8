"""The product-limit estimate (Kaplan and Meier, 1958) of the times to an event, and of the times to censoring."""

import numpy as np

from prefect_parsimony.data.arrays import Floats


class KaplanMeier:
    """Where an event and a censoring share a time, the event comes first."""

    def __init__(self, time: Floats, status: Floats) -> None:
        self.time, self.status = time, status
        self.distinct, self._places, leaving = np.unique(time, return_inverse=True, return_counts=True)
        self.events = np.bincount(self._places, status, len(self.distinct))
        self.at_risk = leaving[::-1].cumsum()[::-1]
        self._spared = np.maximum(self.at_risk - self.events, 1)
        # Both start with their value before the first time.
        self._survival = np.append(1.0, np.cumprod(1 - self.events / self.at_risk))
        self._followed = np.append(1.0, np.cumprod(1 - (leaving - self.events) / self._spared))

    def risks(self, times: Floats) -> Floats:
        """The probability of the event by each time. It stays level after the last row."""
        return np.asarray(1 - self._survival[self.distinct.searchsorted(times, side="right")])

    def reaches(self, times: Floats) -> np.ndarray:
        """Whether the rows tell the risk by each time: some are followed that long, or the last had their event."""
        return np.asarray((times <= self.distinct[-1]) | (self._survival[-1] == 0))

    def outcomes(self, times: Floats) -> tuple[Floats, Floats]:
        """Per row and time, whether the event came by then, and the inverse probability of knowing that.

        A row that was censored earlier has no weight (Graf, Schmoor, Sauerbrei and Schumacher, 1999). One censored at
        the time itself is known to have been spared, as all are at the end of a study of fixed length.
        """
        happened = (self.time[:, None] <= times) & (self.status[:, None] > 0)
        spared = ~happened & (self.time[:, None] >= times)
        followed = np.where(
            happened, self._followed[self._places, None], self._followed[self.distinct.searchsorted(times)]
        )
        return happened.astype(float), np.divide(1, followed, out=np.zeros(followed.shape), where=happened | spared)

    def pseudo_values(self, time: float) -> Floats:
        """Per row, an outcome whose mean over any set of rows estimates their risk by that time.

        They are those of the infinitesimal jackknife (Parner, Andersen and Overgaard, 2023), and without censoring the
        outcomes themselves.
        """
        last = int(self.distinct.searchsorted(time, side="right"))
        if not (survival := self._survival[last]):
            return np.ones(len(self.time))
        expected = np.append(0.0, np.cumsum(self.events / self.at_risk / self._spared))
        own = self.status * (self._places < last) / self._spared[self._places]
        return np.asarray(
            1 - survival + len(self.time) * survival * (own - expected[np.minimum(self._places + 1, last)])
        )

    def log_rank(self, others: "KaplanMeier") -> tuple[float, float]:
        """The events of these rows less those expected under one hazard for both sets, and the variance of that."""
        both = KaplanMeier(np.append(self.time, others.time), np.append(self.status, others.status))
        share = np.append(self.at_risk, 0)[self.distinct.searchsorted(both.distinct)] / both.at_risk
        ties = (both.at_risk - both.events) / np.maximum(both.at_risk - 1, 1)
        return float(self.events.sum() - both.events @ share), float(both.events @ (share * (1 - share) * ties))
