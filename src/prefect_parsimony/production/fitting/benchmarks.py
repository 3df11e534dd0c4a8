"""The benchmarks that travel with a model, so that `evaluate` can score them on the same rows."""

from contextlib import suppress
from dataclasses import replace

from prefect_parsimony.production.fitting.refitting import document_of
from prefect_parsimony.production.models.stored import BENCHMARK, StoredModel, files_of
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.selection.assessment.benchmarks import leading_benchmarks
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.study import Study


def with_benchmarks(stored: StoredModel, study: Study, decision: Decision) -> StoredModel:
    """Each is fitted to all rows as it was in the folds. A forecast has none, since each would need a backtest."""
    if stored.forecaster or not stored.can_predict:
        return stored
    files = stored.files()
    for place, (name, model) in enumerate(leading_benchmarks(decision).items()):
        with suppress(Failure, DataError):
            fitted = model.fit(study.complete)
            if not fitted.keeps_rows:
                own = files_of(document_of(study, model, name, fitted, study.complete), fitted.store())
                files |= {f"{BENCHMARK}{place}-{file}": content for file, content in own.items()}
    return replace(stored, contents=files)
