"""The fit that predicts, which is also the one that a record describes."""

from contextlib import suppress

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.directions import require_directions
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.model import Model
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.selection.study import Study


def deployed_fit(study: Study, model: Model) -> tuple[Fitted, Sample]:
    """The holdout and any spare rows join those that chose, if the model can take them. Raises `Failure`."""
    if study.holdout is not None or study.rows.spare:
        with suppress(Failure):
            require_directions(model, study.complete)
            return model.engine.final_fit(model, study.complete), study.complete
    return model.engine.final_fit(model, study.sample), study.sample
