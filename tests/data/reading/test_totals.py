"""Subtotals are left out, and rows that only resemble them stay."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest
from saved_tables import assert_same, codes, column, read

from prefect_parsimony.data.reading import Request, as_recorded

REQUEST = Request(("region", "x", "y"), response="y")
RANDOM = np.random.default_rng(0)
CLEAN = pd.DataFrame(
    {
        "region": np.repeat(["North", "South", "West", "East"], 6),
        "x": RANDOM.normal(size=24).round(2),
        "y": RANDOM.uniform(50, 150, 24).round(1),
    }
)


def total(rows, label):
    return pd.DataFrame([{"region": label, **rows[["x", "y"]].sum().round(2)}])


def with_subtotals(label, rows=CLEAN, *, above=False):
    parts = []
    for name, group in rows.groupby("region", sort=False):
        pair = [group, total(group, label.format(name))]
        parts += reversed(pair) if above else pair
    return pd.concat(parts, ignore_index=True)


HALVES = (CLEAN[:12], CLEAN[12:])
SAVED = {
    **{
        label: with_subtotals(label) for label in ("Total {}", "{} Total", "Subtotal", "{}小计", "Summe ({})", "{}", "")
    },
    "above": with_subtotals("Total {}", above=True),
    "and a grand total": pd.concat([with_subtotals("{} total"), total(CLEAN, "Grand total")]),
    "none marked, with a grand total": pd.concat([with_subtotals(""), total(CLEAN, "")]),
    "a grand total alone": pd.concat([CLEAN, total(CLEAN, "All regions")]),
    "two levels": pd.concat([part for h in HALVES for part in (with_subtotals("Total {}", h), total(h, "Zone total"))]),
    "rounded": with_subtotals("Total {}").pipe(
        lambda f: f.assign(y=f.y.mask(f.y > 200, f.y.round()), x=f.x.mask(f.y > 200))
    ),
    "labels last": with_subtotals("Total {}")[["x", "y", "region"]],
}


@pytest.mark.parametrize("name", SAVED)
def test_totals_are_left_out(name):
    table = read(SAVED[name].to_csv(index=False), REQUEST)
    assert table.source.fingerprint == read(CLEAN, REQUEST).source.fingerprint
    assert set(codes(table)) == {"rows-skipped"}


def test_totals_are_left_out_of_every_format_and_named_by_their_rows(tmp_path):
    frame = SAVED["Total {}"]
    frame.to_excel(tmp_path / "data.xlsx", index=False)
    german = frame.to_csv(index=False, sep=";", decimal=",")
    for source, rows in (
        (frame, "7, 14, 21, 28"),
        (tmp_path / "data.xlsx", "8, 15, 22, 29"),
        (german, "8, 15, 22, 29"),
    ):
        table = read(source)
        assert_same(table, read(CLEAN))
        assert [found.facts for found in table.findings] == [{"rows": rows}]


def test_the_total_of_a_single_row_is_left_out():
    assert_same(read(with_subtotals("Total {}", CLEAN[5:])), read(CLEAN[5:]))


def test_a_row_that_is_called_a_total_and_is_none_stays():
    table = read(CLEAN.assign(region=CLEAN["region"].mask(CLEAN.index == 9, "Total Recall")))
    assert (len(table.frame), codes(table), table.findings[0].facts["rows"]) == (24, ["totals-row"], "10")


@pytest.mark.parametrize("seed", range(5))
def test_small_counts_that_add_up_by_chance_stay(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.poisson(1.5, (60, 4))).assign(loss=random.choice(["Total", "Partial", "Minor"], 60))
    assert len(read(frame.iloc[:, ::-1]).frame) == 60


def test_a_sum_in_the_response_alone_is_pointed_out_and_kept():
    text, request = "y,x\n" + "".join(f"{n},{n % 2}\n" for n in range(1, 19)) + "171,2\n", Request(("y",), response="y")
    assert (codes(read(text, request)), len(read(text, request).frame)) == (["totals-row"], 19)
    assert codes(read(text, request, skip_rows=[20])) == ["rows-skipped"]


@pytest.mark.parametrize("schedule", [[1, 2, 3, 6], [0, 1, 2, 3, 6], [5, 10, 15, 30], [1, 2, 4, 7, 14, 28]])
@pytest.mark.parametrize("response", ["y", None])
def test_a_schedule_that_adds_up_costs_no_row(schedule, response):
    visits = pd.DataFrame({"visit": np.tile(schedule, 50)}).eval("dose = 10 * visit")
    table = read(visits.assign(y=RANDOM.normal(size=len(visits))), Request(("visit", "y"), response=response))
    assert (len(table.frame), codes(table), table.skipped) == (len(visits), [], {})


def test_unmarked_totals_are_found_when_the_response_is_far_right_and_partly_negative():
    saved = SAVED[""].rename(columns={"x": "profit"})
    padded = pd.concat([saved.drop(columns="profit"), pd.DataFrame("a", saved.index, range(40)), saved.profit], axis=1)
    assert read(padded, Request(("profit",), response="profit")).skipped == {"total": 4}


def test_the_data_of_a_format_1_run_keep_their_fingerprints():
    """These are the fingerprints that version 0.1.0 gave."""
    subtotals = "g,x\na,1\na,2\na Total,3\nb,4\nb,5\nb Total,9\n"
    with as_recorded(1, {"encoding": "gb18030"}):
        tables = [
            read(pd.DataFrame({"x": [1.5, None, 2.0]})),
            read(subtotals),
            column([*range(20), "1 year"], Request(("x",))),
            column([dt.timedelta(hours=1), dt.timedelta(hours=2)], Request(("x",))),
            read(("x,sex\n" + "1.5,男\n" * 60).encode("gbk")),
        ]
    assert [table.source.fingerprint[:12] for table in tables] == [
        "f490d46767d6",
        "fb0d089e8795",
        "174a9fcb68b8",
        "462e297a3961",
        "bae557a8c5e9",
    ]
    assert len(read(subtotals).frame) == 4
