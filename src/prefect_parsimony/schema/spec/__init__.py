"""The spec: what to model, with which candidates, and by which rules. Nothing here imports a numerical library."""

from prefect_parsimony.schema.spec.candidates import CandidateSpec
from prefect_parsimony.schema.spec.data import DataSpec
from prefect_parsimony.schema.spec.job import CvSpec, HoldSpec, IncumbentSpec, ReportSpec, RulesSpec, Spec
from prefect_parsimony.schema.spec.production import MonitoringSpec, ScoringSpec

__all__ = [
    "CandidateSpec",
    "CvSpec",
    "DataSpec",
    "HoldSpec",
    "IncumbentSpec",
    "MonitoringSpec",
    "ReportSpec",
    "RulesSpec",
    "ScoringSpec",
    "Spec",
]
