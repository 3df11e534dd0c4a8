"""A waiting model of classes, or of a series, is compared with the one in force on the same rows."""

import numpy as np
import pytest
from jobs import table, with_classes
from pytest import approx

from prefect_parsimony import Spec, load_model
from prefect_parsimony.production.scoring.procedure import score_batch

pytestmark = pytest.mark.usefixtures("server", "quick_reports")


def shadowed(project, frame, formulas, batch, **keys):
    """The models in force and waiting, and how scoring says that the predictions would move."""
    frame.to_csv(project.data, index=False)
    for formula in formulas:
        scoring = {"destination": "scores.csv"}
        project.write_spec(candidates=[{"formula": formula}], approval="required", scoring=scoring, **keys)
        waiting = project.run().incumbent.pending_version
    models = [load_model(project.history.place, version=version) for version in (None, waiting)]
    return models, score_batch(Spec.load(project.spec), project.history, batch).shadow.overall


def test_classes_move_by_their_probabilities(project):
    frame = with_classes(table())
    keys = {"response": "kind", "data": {"source": "data.csv", "id": "t"}}
    models, moved = shadowed(project, frame, ["kind ~ x", "kind ~ x + z"], frame, **keys)
    old, new = (model.predict_frame(frame) for model in models)
    assert moved.changed == approx((old["prediction"] != new["prediction"]).mean()) != 0
    assert moved.mean_change == approx((old.filter(like="p_") - new.filter(like="p_")).abs().max(axis=1).mean())


def test_forecasts_move_step_by_step(project):
    frame = table().assign(y=lambda rows: rows["y"] + rows["t"] / 10)
    keys = {"horizon": 6, "data": {"source": "data.csv", "time": "t"}}
    models, moved = shadowed(project, frame, ["y ~ lag(y, 1)", "y ~ t"], None, **keys)
    old, new = (model.forecast()["prediction"] for model in models)
    assert (moved.rows, moved.before, moved.after) == approx((6, old.mean(), new.mean()))
    assert moved.largest_change == approx(np.abs(new - old).max())
