"""What an engine or a loss of another package is written with."""

from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.base import Definition, Engine
from prefect_parsimony.engines.fitted import Fitted, NamedEstimate, Stored
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.protocols import (
    Adopts,
    CrossChecks,
    DropsTerms,
    FitsSeries,
    FitsSmooths,
    Guides,
    HasFamily,
    HasOwnSearch,
    ModelsGroups,
    ReadsResponse,
    ScoresInBulk,
    Settles,
    StatesCost,
)
from prefect_parsimony.engines.search import CandidateSearch, PoolEvaluator
from prefect_parsimony.evaluation.likelihood import Likelihood, LikelihoodBasis
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.spec.engine_keys import EngineKeys

__all__ = [
    "Adopts",
    "CandidateSearch",
    "CrossChecks",
    "Definition",
    "Design",
    "DropsTerms",
    "Engine",
    "EngineKeys",
    "Failure",
    "FitsSeries",
    "FitsSmooths",
    "Fitted",
    "Guides",
    "HasFamily",
    "HasOwnSearch",
    "Likelihood",
    "LikelihoodBasis",
    "Loss",
    "Model",
    "ModelsGroups",
    "NamedEstimate",
    "Pool",
    "PoolEvaluator",
    "Prediction",
    "ReadsResponse",
    "Sample",
    "ScoresInBulk",
    "Settles",
    "StatesCost",
    "Stored",
]
