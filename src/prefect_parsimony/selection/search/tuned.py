"""The settings of a model, searched within ranges by Optuna."""

from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any

import numpy as np

from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.search import CandidateSearch, PoolEvaluator
from prefect_parsimony.evaluation.losses.summary import score_of
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.spec.candidates import CandidateSpec, Range, Values

_DIGITS = 3


@dataclass(frozen=True, eq=False)
class Tuned(CandidateSearch):
    """Every trial is a candidate. The sampler is the tree-structured Parzen estimator of Bergstra et al. (2011)."""

    model: Model
    grid: dict[str, Values]
    trials: int

    @classmethod
    def of(cls, model: Model, entry: CandidateSpec) -> "Tuned":
        if not find_spec("optuna"):
            raise SpecError("ranges in a grid need Optuna. Install prefect-parsimony with its `tune` extra.")
        return cls(model, entry.grid, entry.combinations)

    @property
    def whole(self) -> Model:
        return self.model

    def explore(self, evaluator: PoolEvaluator) -> Pool:
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        sampler = optuna.samplers.TPESampler(seed=self.model.seed, n_startup_trials=min(max(self.trials // 3, 2), 10))
        study, tried = optuna.create_study(sampler=sampler), dict[str, Model]()
        for _ in range(self.trials):
            trial = study.ask()
            model = self._with({key: _suggest(trial, key, values) for key, values in self.grid.items()})
            tried.setdefault(model.identity, model)
            if score := score_of(evaluator.fold_losses(self._pool([model])).folds[0], evaluator.folds.sizes):
                study.tell(trial, score.mean)
            else:
                study.tell(trial, state=optuna.trial.TrialState.FAIL)
        return self._pool(list(tried.values()))

    def guess(self) -> Pool:
        return self._pool([self.model] * self.trials)

    def offer(self, model: Model) -> Pool | None:
        """Any settings within the ranges."""
        settings = {key: model.params.get(key) for key in self.grid}
        if all(_allows(self.grid[key], value) for key, value in settings.items()):
            own = self._with(settings)
            return self._pool([own]) if own.identity == model.identity else None
        return None

    def _with(self, settings: dict[str, Any]) -> Model:
        name = f"{self.model.name} ({', '.join(f'{key}={value}' for key, value in settings.items())})"
        return replace(self.model, name=name, params=self.model.params | settings)

    def _pool(self, models: list[Model]) -> Pool:
        members = np.ones((len(models), len(self.model.blocks)), dtype=bool)
        return Pool(self.model, members, tuple(models), search="tuned")


def _suggest(trial: Any, key: str, values: Values) -> Any:
    if not isinstance(values, Range):
        return values[trial.suggest_categorical(key, range(len(values)))]
    if isinstance(values.low, int) and isinstance(values.high, int):
        return trial.suggest_int(key, values.low, values.high, log=values.log)
    rounded = float(f"{trial.suggest_float(key, values.low, values.high, log=values.log):.{_DIGITS}g}")
    return min(max(rounded, values.low), values.high)


def _allows(values: Values, value: Any) -> bool:
    if isinstance(values, Range):
        return isinstance(value, int | float) and values.low <= value <= values.high
    return value in values
