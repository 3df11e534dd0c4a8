"""A pretrained Chronos-2 network as a model of one series. Nothing is estimated: its state is the latest values."""

import json
import threading
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.forecasting.optimiser import LEAST_VARIANCE, unit_of
from prefect_parsimony.engines.forecasting.state import ForecastMoments, SeriesEstimate, State
from prefect_parsimony.runtime.imports import collect_at_exit
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.failure import Failure

NOT_INSTALLED = "a pretrained model needs an extra: pip install 'prefect-parsimony[pretrained]'."
_ARCHITECTURE = "Chronos2Model"
_FILES = ("config.json", "model.safetensors")
_STEPS, _ROUNDS = 2_048, 28  # it is shown the latest steps, or rounds of the season
_LEVELS = np.arange(1, 20) / 20
_ONE_AT_A_TIME = threading.RLock()


@dataclass(frozen=True)
class Pretrained(State):
    network: str
    revision: str
    """The commit of the network's files."""
    horizon: int
    reach: int
    recent: list[float | None]
    """At most `reach` values, with None at a gap."""

    def ahead(self, steps: int) -> ForecastMoments:
        values = np.array(self.recent, dtype=float).tobytes()
        mean, sd = _forecast(self.network, self.revision, values, max(steps, self.horizon))
        return ForecastMoments(mean[:steps].copy(), sd[:steps].copy())

    def run(self, values: Floats) -> tuple[ForecastMoments, Self]:
        moments = np.hstack([self.after(values[:seen]).ahead(1) for seen in range(len(values))])
        return ForecastMoments(*moments), self.after(values)

    def after(self, values: Floats) -> Self:
        later = [value if np.isfinite(value) else None for value in values.tolist()]
        return replace(self, recent=[*self.recent, *later][-self.reach :])


def is_installed() -> bool:
    return find_spec("chronos") is not None


def estimate(values: Floats, network: str, revision: str | None, horizon: int, season: int) -> SeriesEstimate:
    """Raises `DataError` if the network cannot be had."""
    with _ONE_AT_A_TIME:
        commit = _download(network, revision).name
    state = Pretrained(unit_of(values), network, commit, horizon, max(_STEPS, _ROUNDS * season), []).after(values)
    unknown = np.full(len(values), np.nan)
    return SeriesEstimate(state, ForecastMoments(unknown, unknown), f"{network}@{commit[:12]}", None, {})


@lru_cache(256)
def _forecast(network: str, revision: str, recent: bytes, steps: int) -> ForecastMoments:
    """The mean of the network's quantiles, and the standard deviation that gives its 80% interval.

    The network computes in single precision, so the values are standardised first.
    """
    values = np.frombuffer(recent)
    if not np.isfinite(values).any():
        raise Failure("too-few-rows", {"rows": 0})
    centre, unit = np.nanmean(values), unit_of(values)
    with _ONE_AT_A_TIME:
        predict = _pipeline(network, revision).predict_quantiles
        found, _ = predict([(values - centre) / unit], prediction_length=steps, quantile_levels=_LEVELS.tolist())
    quantiles = np.sort(np.asarray(found[0][0], dtype=float), axis=1)
    sd = (quantiles[:, -2] - quantiles[:, 1]) / (2 * special.ndtri(_LEVELS[-2]))
    return ForecastMoments(centre + unit * quantiles.mean(axis=1), unit * np.maximum(sd, np.sqrt(LEAST_VARIANCE)))


@cache
def _download(network: str, revision: str | None) -> Path:
    """The folder, named by its commit, that holds the configuration and the weights. No other file is fetched."""
    from huggingface_hub import hf_hub_download

    try:
        config = Path(hf_hub_download(network, _FILES[0], revision=revision))
        if json.loads(config.read_bytes()).get("architectures") != [_ARCHITECTURE]:
            raise DataError(f"{network} is no Chronos-2 model. Name one that is, such as amazon/chronos-2.")
        return Path(hf_hub_download(network, _FILES[1], revision=config.parent.name)).parent
    except DataError:
        raise
    except Exception as error:  # the hub's client raises those of its HTTP library too
        cause = str(error).strip().partition("\n")[0]
        raise DataError(f"Cannot get {network} with safetensors weights from the Hugging Face Hub: {cause}") from None


@cache
def _pipeline(network: str, revision: str) -> Any:
    """The class is named here, and not by the files, so none of them can bring code."""
    from chronos import Chronos2Model, Chronos2Pipeline
    from transformers.utils import logging

    collect_at_exit()  # for Triton, which torch imports
    logging.disable_progress_bar()
    folder = _download(network, revision)
    return Chronos2Pipeline(Chronos2Model.from_pretrained(folder, use_safetensors=True, local_files_only=True))
