"""Rows whose outcome has not come yet."""

import numpy as np
import pytest
from worlds import listed, validated, world

from prefect_parsimony.schema.errors import Refused


def waiting(share_of_latest):
    frame = world(600)
    return frame.assign(y=frame.y.mask((frame.t >= 300) & (np.random.default_rng(1).random(600) < share_of_latest)))


@pytest.mark.parametrize("share", [0.4, 1])
@pytest.mark.parametrize("key", ["id", "time"])
def test_the_latest_rows_may_lack_their_outcomes(key, share):
    frame = waiting(share)
    study = validated(
        listed("y ~ a", data={key: "t"}), frame.sample(frac=1, random_state=0) if key == "time" else frame
    )
    assert len(study.complete) == frame.y.count()
    assert "same-rows.awaited" in {found.key for found in study.findings}


def test_outcomes_that_are_missing_throughout_or_at_the_start_still_refuse():
    for frame in (waiting(0.8).sample(frac=1, random_state=0), waiting(1)[::-1]):
        with pytest.raises(Refused, match="allowed"):
            validated(listed("y ~ a", data={"id": "t"}), frame)
