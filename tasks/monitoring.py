"""The task that looks at a spec's scores and outcomes."""

from prefect_parsimony.data.reading.sources import Data
from prefect_parsimony.production.history import History
from prefect_parsimony.production.monitoring.looking import look
from prefect_parsimony.production.monitoring.looks import Look
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.tasks.decorator import stage_task


@stage_task
def monitor(spec: Spec, history: History, source: Data = None) -> Look:
    """Measure drift, and compare each version's outcomes with its promise. It writes and sends nothing."""
    return look(spec, history, source)
