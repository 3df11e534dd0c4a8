"""How a batch is read and checked, and what each kind of job writes."""

import numpy as np
import pandas as pd
import pytest
from scoring_jobs import VALUES, Job, customers

from prefect_parsimony import Spec, SpecError
from prefect_parsimony.production.scoring import chunks

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    return Job.fitted(tmp_path_factory.mktemp("job"))


@pytest.fixture
def job(fitted, tmp_path):
    return fitted.to("scores.parquet", tmp_path)


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_ROWS", 250)
    monkeypatch.setattr(chunks, "HEAD_BYTES", 4096)


def test_scoring_is_no_part_of_a_selection():
    scoring = {"source": "https://ada:pass@host/a.csv", "destination": "postgresql://ada:pass@host/db"}
    plain = Spec.load(VALUES)
    spec = Spec.load(VALUES | {"scoring": scoring, "monitoring": {"source": scoring["source"]}})
    assert (spec.fingerprint(), spec.for_record()) == (plain.fingerprint(), plain.for_record())
    assert Spec.load(VALUES | {"report": {"base_url": "https://host/runs/"}}).fingerprint() == plain.fingerprint()
    for keys in ({"report": {"base_url": "https://ada:pass@host"}}, {"scoring": {"destination_env": "a://ada:pass@b"}}):
        with pytest.raises(SpecError) as error:
            Spec.load(VALUES | keys)
        assert "ada" not in str(error.value)


@pytest.mark.parametrize("name", ["new.csv", "new.csv.gz", "german.csv", "new.parquet", "parts", "part-*.csv"])
def test_chunks_give_what_the_whole_table_gives(job, small_chunks, name):
    new, path = customers(1_200, seed=4), job.folder / name
    if name == "german.csv":
        text = new.to_csv(sep=";", decimal=",", index=False)
        path.write_text(f"Kunden für Mai\n\n{text}\nSumme;1;2;3;;4\n", encoding="cp1252")
    elif name == "part-*.csv":
        new[:700].to_csv(job.folder / "part-1.csv", index=False)
        new[700:].iloc[:, ::-1].to_csv(job.folder / "part-2.csv", index=False)
    elif "csv" in name:
        new.to_csv(path, index=False)
    else:
        new.to_parquet(path, partition_cols=["region"] if name == "parts" else None)
    job = job.to("scores.parquet", source=name)
    assert len(list(chunks.read_chunks(job.spec.scoring.options(job.spec.data), job.folder))) > 2
    outcome = job.score()
    assert (outcome.rows, len(outcome.warnings)) == (len(new), name == "german.csv")
    scores = job.scores().astype({"id": int}).sort_values("id")
    assert scores["prediction"].to_numpy() == pytest.approx(job.model.predict(new).to_numpy(), rel=1e-12)


def test_no_chunk_is_read_in_a_convention_of_its_own(job, small_chunks):
    new = customers(500).assign(income=["12,345"] * 250 + ["12345,5"] * 250)
    new["a"] = new["a"].round().astype(int)
    hold = job.score(new.assign(income=["12,345.5"] * 250 + ["12345,5"] * 250)).holds[0]
    assert (hold.code, hold.column) == ("unreadable", "income")
    # The first chunk shows a decimal comma, which settles the second's 12,345.
    assert not job.score(new[::-1], force=True).is_held
    expected = job.model.predict(new.assign(income=[12.345] * 250 + [12345.5] * 250))[::-1]
    assert job.scores()["prediction"].to_numpy() == pytest.approx(expected.to_numpy())


@pytest.mark.parametrize("rows", [20, 900])
def test_a_file_that_was_cut_short_is_held(job, small_chunks, rows):
    (job.folder / "new.csv").write_text(customers(rows).to_csv(index=False) + "900,0.5")
    assert "cut short" in job.score(job.folder / "new.csv").message
    assert job.scores().empty


BROKEN = {
    "all null": ("gaps", lambda new: new.assign(a=np.nan)),
    "half null": ("gaps", lambda new: new.assign(region=new["region"].mask(new["id"] % 2 == 0))),
    "cents": ("scale", lambda new: new.eval("income = 100 * income")),
    "thousands": ("scale", lambda new: new.eval("income = income / 1000")),
    "shrunk": ("constant", lambda new: new.eval("a = a / 100")),
    "a default": ("constant", lambda new: new.assign(income=20_000)),
    "zeros": ("zeros", lambda new: new.assign(a=new["a"].where(new["id"] % 10 == 0, 0))),
    "recoded": ("new-labels", lambda new: new.assign(region=new["region"].replace("west", "ada"))),
    "no column": ("missing-column", lambda new: new.drop(columns="a")),
    "no ids": ("missing-column", lambda new: new.drop(columns="id")),
    "a lost id": ("missing-id", lambda new: new.assign(id=new["id"].mask(new["id"] == 9))),
    "joined twice": ("duplicate-id", lambda new: pd.concat([new, new[:1]])),
    "text": ("mixed-column", lambda new: new.assign(a=new["a"].astype(object).mask(new["id"] == 280, "ada"))),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_batch_is_held_with_nothing_written(job, small_chunks, fault):
    code, breaking = BROKEN[fault]
    outcome = job.score(batch := breaking(customers(300, seed=5)))
    assert code in [hold.code for hold in outcome.holds]
    assert "ada" not in outcome.message
    assert not list(job.folder.iterdir())
    can_be_forced = outcome.holds[0].can_be_forced
    assert job.score(batch, force=True).is_held != can_be_forced
    if can_be_forced:
        assert not job.to("scores.parquet", unchecked=outcome.holds[0].column).score(batch).is_held


def test_healthy_batches_pass_however_small_or_select(job):
    new = customers(3_000, seed=6)
    batches = [customers(rows, seed) for seed, rows in enumerate([1, 1, 2, 3, 5, 5, 10, 30], 10)]
    batches += [new, new.query("month == 0"), new.query("region == 'west'"), new.query("a > 1"), new[:0]]
    batches += [new.eval("a = a + 1"), new.eval("income = 1.3 * income"), new[:1].assign(a=np.nan)]
    batches += [new.assign(a=new["a"].mask(new["id"] % 20 == 0))]
    assert [outcome.message for batch in batches if (outcome := job.score(batch)).is_held] == []


def test_a_row_that_cannot_be_predicted_is_blank(tmp_path):
    training = customers().assign(years=0.5, y=lambda table: (table["y"] / 10).round())
    candidates = [{"formula": "y ~ a + region", "family": "poisson"}]
    job = Job.fitted(tmp_path, training, data={"id": "id"}, exposure="years", candidates=candidates)
    new = training[:100].copy()
    new.loc[0, "a"], new.loc[1, "region"], new.loc[2, "years"] = np.nan, "east", -1
    assert job.score(new).blank == 3
    scores = job.scores()
    assert scores[["prediction", "low", "high"]][:3].isna().all(axis=None)
    assert scores["prediction"][3:].to_numpy() == pytest.approx(job.model.predict(new[3:]).to_numpy())
    assert not scores["filled"].any()
    assert job.score(new.assign(years=new["years"].mask(new["id"] > 50, -1))).is_held


@pytest.mark.parametrize("incomplete", ["drop", "fill"])
def test_a_count_of_time_holds_no_batch_and_values_outside_a_function_show(tmp_path, incomplete):
    keys = {"candidates": [{"formula": "y ~ sqrt(a + 5) + day + factor(month) + cut(income, 2) + I(a > 0)"}]}
    job = Job.fitted(tmp_path, customers().assign(day=range(400)), data={"id": "id", "incomplete": incomplete}, **keys)
    new = customers(200).assign(day=400)
    assert not job.score(new).is_held
    outcome = job.score(new.eval("a = a - 9 * (id < 30)"), force=True)
    assert (outcome.blank, outcome.filled) == ((30, 0) if incomplete == "drop" else (0, 30))
    if incomplete == "drop":
        assert [hold.code for hold in job.score(new.eval("a = a - 5")).holds] == ["no-predictions"]


@pytest.mark.parametrize("destination", ["scores.db", "scores.csv"])
def test_segments_and_classes(tmp_path, small_chunks, destination):
    training = customers(600).assign(y=lambda table: pd.cut(table["y"], [0, 50, 55, 99], labels=["=low", "mid", "top"]))
    keys = {"by": "region", "candidates": [{"formula": "y ~ a"}], "cap_predictions": False}
    job = Job.fitted(tmp_path, training, **keys).to(destination)
    new = customers(600, seed=7)
    new.loc[0, "region"], new.loc[1, "region"] = "east", None
    for _ in range(2):
        assert job.score(new).blank == 2
    scores, expected = job.scores(), job.model.predict_frame(new)
    assert list(scores.columns[:2]) == ["region", "id"]
    pd.testing.assert_frame_equal(scores[list(expected)], expected, check_dtype=False)

    (hold,) = job.score(new.assign(a=new["a"].mask(new["region"] == "west"))).holds
    assert (hold.segments, "west" in hold.message) == (("west",), False)
    assert job.score(new.assign(region=new["region"].replace("west", "W"))).holds[0].code == "new-labels"


def sales(days, first="2026-01-01"):
    random = np.random.default_rng(days)
    table = pd.MultiIndex.from_product([["a", "b"], pd.date_range(first, periods=days)], names=["store", "day"])
    table = table.to_frame(index=False).assign(price=random.uniform(5, 9, 2 * days))
    return table.assign(y=100 - 3 * table["price"] + random.normal(size=2 * days))


@pytest.mark.parametrize(("destination", "role"), [("scores.db", "by"), ("scores.csv", "group")])
def test_forecasts_are_named_by_series_and_time(tmp_path, destination, role):
    data = {"time": "day"} | ({"group": "store"} if role == "group" else {})
    keys = {"data": data, "horizon": 3, "cv": {}, "candidates": [{"formula": "y ~ price + lag(y, 1)"}]}
    job = Job.fitted(tmp_path, sales(90), **keys, by="store" if role == "by" else None).to(destination)
    future = sales(3, "2026-04-01").drop(columns="y")
    assert "future values of price" in job.score().message
    assert job.score(future.eval("price = 100 * price")).holds[0].code == "scale"
    for _ in range(2):
        assert job.score(future).rows == 6
    scores, expected = job.scores(), job.model.forecast(future)
    pd.testing.assert_frame_equal(scores[list(expected)], expected.astype({"store": "str"}), check_dtype=False)


def test_lags_reach_across_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_ROWS", 7)
    keys = {"data": {"time": "day", "group": "store"}, "cv": {}, "candidates": [{"formula": "y ~ lag(price, 1)"}]}
    job, new = Job.fitted(tmp_path, sales(60), **keys), sales(20, "2026-06-01")
    assert job.score(new).blank == 2
    assert job.scores()["prediction"].to_numpy() == pytest.approx(job.model.predict(new).to_numpy(), nan_ok=True)


def test_rows_need_a_name(job):
    job.values["data"] = {}
    with pytest.raises(SpecError, match=r"needs `data\.id`"):
        job.score(customers())
