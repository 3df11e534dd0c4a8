"""The engine of averages, which compete by cross-validation alone."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from prefect_parsimony.data.arrays import Flags
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Target
from prefect_parsimony.engines.average.mixing import averaged, mixed
from prefect_parsimony.engines.average.sql import AverageSql
from prefect_parsimony.engines.base import Definition, Engine
from prefect_parsimony.engines.combination import Combination
from prefect_parsimony.engines.contributions import Contributions, Explains, contributions_of, of_an_average
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.protocols import HasOwnSearch, ReadsResponse, StatesCost
from prefect_parsimony.engines.refitting import remembering_any
from prefect_parsimony.engines.search import CandidateSearch
from prefect_parsimony.evaluation.prediction import Need, Prediction
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import OutOfFold
from prefect_parsimony.schema.spec import CandidateSpec


@dataclass(eq=False)
class Average(Explains, Fitted):
    design: Design
    parts: list[Fitted]
    shares: tuple[float, ...] = ()
    """Empty if the parts count equally."""

    def __post_init__(self) -> None:
        self.has_memory = any(part.has_memory for part in self.parts)

    def predict(self, sample: Sample) -> Prediction:
        return averaged([part.predict(sample) for part in self.parts], self.shares)

    def contributions(self, sample: Sample, background: Sample) -> Contributions:
        return of_an_average([contributions_of(part, sample, background) for part in self.parts], self.shares)

    def forecast(self, rows: Sample) -> Prediction:
        """Each part's lags are its own forecasts."""
        return averaged([part.forecast(rows) for part in self.parts], self.shares)

    def after(self, rows: Sample) -> "Average":
        return Average(self.design, [part.after(rows) for part in self.parts], self.shares)

    def in_new_groups(self, sample: Sample) -> Flags:
        return np.asarray(np.any([part.in_new_groups(sample) for part in self.parts], axis=0))

    def forms(self, model: Model) -> dict[str, str]:
        pairs = zip(self.parts, model.parts, strict=True)
        return {name: form for fitted, part in pairs for name, form in fitted.forms(part).items()}

    def store(self) -> Stored:
        states, files = [], dict[str, bytes]()
        for position, part in enumerate(self.parts):
            stored = part.store()
            states.append({"learned": part.design.learned, "levels": part.design.levels, "state": stored.state})
            files |= {f"{position}-{name}": content for name, content in stored.files.items()}
        return Stored({"states": states}, files)


class AverageEngine(AverageSql, ReadsResponse, HasOwnSearch, StatesCost, Engine):
    name = "average"
    honours = frozenset({"exposure", "trials", "weights"})
    has_size = False

    def fit(self, model: Model, sample: Sample) -> Average:
        return _joined(model, sample, [part.fit(sample) for part in model.parts])

    def final_fit(self, model: Model, sample: Sample) -> Average:
        return _joined(model, sample, [part.engine.final_fit(part, sample) for part in model.parts])

    def restore(self, model: Model, design: Design, stored: Stored) -> Average:
        parts = []
        for position, (part, own) in enumerate(zip(model.parts, stored.state["states"], strict=True)):
            prefix = f"{position}-"
            files = {name.removeprefix(prefix): data for name, data in stored.files.items() if name.startswith(prefix)}
            learned = Design(part.blocks, part.intercept, own["learned"], own["levels"])
            parts.append(part.engine.restore(part, learned, Stored(own["state"], files)))
        return Average(design, parts, model.shares)

    def define(self, definition: Definition) -> Model:
        model = super().define(definition)
        name = definition.entry.name or f"average of {', '.join(model.params['average'])}"
        return replace(model, name=name, intercept=False, estimator="average")

    def own_search(self, model: Model, entry: CandidateSpec) -> CandidateSearch:
        return Combination(model, tuple(model.params["average"]), bool(model.params.get("stacking")))

    def for_target(self, entry: CandidateSpec, target: type[Target]) -> Engine:
        return self

    def signature(self, model: Model) -> list[Any]:
        if not model.parts:  # an entry, whose parts are still to be picked
            return [model.kind]
        kind = model.params.get("shares") or ("stack" if model.shares else self.name)
        return [kind, sorted(part.identity for part in model.parts)]

    def right_side(self, model: Model) -> str:
        return " + ".join(dict.fromkeys(column.name for column in model.columns)) or "1"

    def out_of_fold(self, model: Model, sample: Sample, folds: Folds, need: Need = "mean") -> OutOfFold:
        each = [remembering_any(part, sample, folds, need) for part in model.parts]
        stamp = next((result.stamp for result in each if result.stamp != sample.stamp()), sample.stamp())
        return OutOfFold(mixed([result.predicted for result in each], model.shares, need), stamp=stamp)

    def effort(self, model: Model) -> float:
        """The costly parts' out-of-fold predictions are remembered."""
        return 10


def _joined(model: Model, sample: Sample, parts: list[Fitted]) -> Average:
    average = Average(Design.learn(model.blocks, model.intercept, sample)[0], parts, model.shares)
    stamp = sample.stamp()
    average.stamp = next((part.stamp for part in parts if part.stamp != stamp), stamp)
    average.keeps_rows = any(part.keeps_rows for part in parts)
    return average
