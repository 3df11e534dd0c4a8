import json

import pytest
from jobs import spec_of, table

from prefect_parsimony import Spec, fit
from prefect_parsimony.production.history import Provenance
from prefect_parsimony.production.history.ownership import Owner
from prefect_parsimony.production.identity import Job


@pytest.mark.parametrize(
    ("one", "other", "are_same"),
    [
        ({}, {"response": "Y"}, True),
        ({}, {"event": "Yes"}, True),
        ({"event": "no"}, {"event": "0.0"}, True),
        ({}, {"event": "no"}, False),
        ({}, {"by": "store"}, False),
        ({}, {"classes": ["a", "b", "c"]}, True),
        ({"event": "1", "classes": []}, {"event": "yes", "classes": []}, True),
        ({"event": "1", "classes": []}, {"classes": []}, False),
        ({"classes": ["a", "b", "c"]}, {"classes": ["A", "B", "C"]}, True),
        ({"classes": ["a", "b", "c"]}, {"classes": ["a", "b", "c", "d"]}, False),
    ],
)
def test_one_rule_tells_specs_and_models_apart(one, other, are_same):
    one, other = (Job(**{"response": "y"} | keys) for keys in (one, other))
    assert (one.difference(other) is None) == (other.difference(one) is None) == are_same


def test_a_model_and_a_handover_store_the_keys_that_they_always_had():
    spec = Spec.load(spec_of("y ~ x"))
    model = json.loads(fit(spec, table()).files()["model.json"])
    owner = Owner.of(spec, Provenance(folder=".")).model_dump()
    assert (list(model["job"]), model["outset"]) == (["response", "event", "exposure", "trials", "classes"], None)
    assert (list(owner["target"]), owner["origin"]["folder"]) == (
        ["response", "event", "exposure", "trials", "by"],
        ".",
    )
