import numpy as np
import pandas as pd

from prefect_parsimony import select


def test_a_long_column_of_zeros_is_no_pile_of_totals():
    frame = pd.DataFrame({"blank": np.zeros(3_000), "x": np.arange(3_000) % 7, "y": np.arange(3_000) % 11})
    frame.loc[2_999, ["x", "y"]] = 0
    record = select({"response": "y", "candidates": [{"formula": "y ~ ."}], "assess": False}, frame)
    assert record.rows.used == 3_000
