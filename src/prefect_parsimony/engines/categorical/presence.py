"""The classes that some training rows hold. Every model of classes is fitted to those alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.prediction import Prediction


@dataclass(frozen=True, eq=False)
class Presence:
    labels: tuple[str, ...]
    """Of all the response's classes."""
    present: Ints
    rows: int

    @classmethod
    def of(cls, sample: Sample) -> "Presence":
        return cls(sample.target.classes, np.flatnonzero(np.bincount(sample.y.astype(int))), len(sample))

    @classmethod
    def restored(cls, state: Mapping[str, Any]) -> "Presence | None":
        """None if the stored model is not one of classes."""
        if (own := state.get("presence")) is None:
            return None
        return cls(tuple(own["labels"]), np.array(own["present"], dtype=int), own["rows"])

    def state(self) -> dict[str, Any]:
        return {"presence": {"labels": list(self.labels), "present": self.present.tolist(), "rows": self.rows}}

    def __len__(self) -> int:
        return len(self.present)

    @property
    def names(self) -> list[str]:
        return [self.labels[each] for each in self.present]

    def codes(self, sample: Sample) -> Ints:
        """Of training rows, their positions among the classes that are present."""
        return np.searchsorted(self.present, sample.y.astype(int))

    def widened(self, probabilities: Floats) -> Floats:
        """With a column for every class. An absent one gets the share of half a row, so that its loss is finite."""
        absent = len(self.labels) - len(self)
        if not absent:
            return probabilities
        share = 0.5 / (self.rows + absent / 2)
        wide = np.full((len(probabilities), len(self.labels)), share)
        wide[:, self.present] = probabilities * (1 - absent * share)
        return wide

    def prediction(self, probabilities: Floats, sample: Sample) -> Prediction:
        """From a column for each class that is present."""
        wide = self.widened(probabilities)
        return Prediction(wide, lambda: np.log(wide[np.arange(len(wide)), sample.y.astype(int)]))
