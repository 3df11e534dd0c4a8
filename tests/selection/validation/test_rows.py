"""All candidates share one set of rows, and every lost row is accounted for. R's preamble is in jobs.py."""

import numpy as np
import pytest
from jobs import codes, message, refusal, run, table
from pytest import approx


def test_a_row_that_one_candidate_cannot_use_is_lost_to_all():
    frame = table().assign(z=lambda d: d.z.where(d.t > 4), v=lambda d: d.v.mask(d.t.isin([4, 5]), np.inf))
    record = run(frame, "y ~ x", "y ~ z", "y ~ v")
    assert (record.rows.read, record.rows.used) == (120, 115)
    # R: logLik(lm(y ~ x, d[-(1:5), ]))
    assert record.candidates[0].loglik == approx(-188.24827)
    lost = [(lost.column, lost.cause, lost.count, lost.first) for lost in record.rows.lost]
    assert lost == [("z", "missing", 4, 4), ("v", "not_finite", 2, 1)]
    assert "5 of 120" in message(record, "same-rows")


def test_a_column_that_nothing_uses_costs_no_rows():
    record = run(table().assign(z=np.nan, v="text"), "y ~ x")
    assert (record.rows.used, "same-rows" in codes(record)) == (120, False)


def test_exactly_max_dropped_is_allowed():
    def lacking(rows):
        return table().assign(x=lambda d: d.x.where(d.t > rows))

    assert run(lacking(12), "y ~ x").rows.used == 108
    assert codes(refusal(lacking(13), "y ~ x"), "refusal") == {"same-rows"}
    assert run(lacking(13), "y ~ x", data={"max_dropped": 0.2}).rows.used == 107


@pytest.mark.parametrize("keys", [{"weights": "size"}, {"data": {"group": "size"}}, {"cv": {"column": "size"}}])
def test_a_row_without_a_value_for_a_role_is_lost(keys):
    record = run(table().assign(size=lambda d: d["size"].where(d.t > 2)), "y ~ x", **keys)
    assert [(lost.column, lost.count) for lost in record.rows.lost] == [("size", 2)]


@pytest.mark.parametrize("rows", [0, 1, 2])
def test_a_table_with_almost_no_rows_is_refused(rows):
    assert "too-few-rows" in codes(refusal(table()[:rows], {"formula": "y ~ 1", "family": "gaussian"}), "refusal")


def test_a_sample_is_small_below_a_hundred_rows():
    assert ["small-sample" in codes(run(table(rows), "y ~ x")) for rows in (99, 100)] == [True, False]


def test_the_callers_frame_is_left_as_it_was():
    frame = table().set_index("fold")
    run(frame, "y ~ scale(x) + g", data={"time": "t"})
    assert frame.equals(table().set_index("fold"))
