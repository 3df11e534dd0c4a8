import io
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from prefect_parsimony import load_model
from prefect_parsimony.cli.sheets import writer_for

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1"
SHOPS = FIXTURE / "runs" / "shops"
NEW = "shop,region,size,weeks,note\n007,north,2.5,10,=1+1\n008,south,900,5,-3.5\n"


@pytest.fixture
def predict(parsimony, tmp_path):
    def call(text=NEW, out="out.csv", model=SHOPS):
        (tmp_path / "new.csv").write_text(text)
        return parsimony("predict", model, tmp_path / "new.csv", "--out", tmp_path / out)

    return call


def test_predictions_are_added_to_the_table_as_it_was(predict, tmp_path):
    answer = predict()
    table = pd.read_csv(tmp_path / "out.csv", dtype=str)
    assert answer.status == 0
    assert table.columns.tolist() == ["shop", "region", "size", "weeks", "note", "prediction"]
    assert table[["shop", "note"]].to_numpy().tolist() == [["007", "'=1+1"], ["008", "-3.5"]]
    assert list(map(float, table["prediction"])) == load_model(SHOPS).apply(tmp_path / "new.csv").values.tolist()
    assert "size: 1 of 2 values are far outside" in answer.err


@pytest.mark.parametrize(
    ("text", "out", "words"),
    [
        ("region,weeks\nnorth,10\n", "out.csv", "size"),
        ("region,size\nnorth,2\n", "out.csv", "weeks"),
        ("region,size,weeks\nmoon,2,10\n", "out.csv", "moon"),
        ("region,size,weeks,prediction\nnorth,2,10,1\n", "out.csv", "'prediction' already"),
        (NEW, "new.csv", "the data itself"),
        (NEW, "out.doc", ".parquet"),
    ],
)
def test_nothing_is_written_after_a_mistake(text, out, words, predict, tmp_path):
    answer = predict(text, out)
    assert (answer.status, words in answer.err) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]


def test_a_run_folder_is_not_written_to(predict, tmp_path):
    (run,) = shutil.copytree(SHOPS, tmp_path / "shops").glob("2*")
    assert "never changed" in predict(out=run / "out.csv", model=run).err


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("a.csv.gz", lambda file: pd.read_csv(file, compression="gzip")),
        ("a.tsv", pd.read_table),
        ("a.parquet", pd.read_parquet),
        ("a.jsonl", lambda file: pd.read_json(file, lines=True)),
        ("A.XLSX", lambda file: pd.read_excel(file, engine="openpyxl")),
    ],
)
def test_every_format_reads_back(name, read):
    table = pd.DataFrame({"地区": ["北", "a,\tb"], "prediction": [1.25, None]})
    pd.testing.assert_frame_equal(read(io.BytesIO(writer_for(name)(table))), table)


def test_text_never_becomes_a_formula():
    risky, safe = ["=A1", "+A1", "-1+A1", "@SUM(A1)", "\t=A1"], ["-1.5e-3", "+44 20", "-", "a=b"]
    table = pd.DataFrame({"=head": risky + safe})
    written = pd.read_csv(io.BytesIO(writer_for("a.csv")(table)), dtype=str)
    assert written["'=head"].tolist() == [f"'{text}" for text in risky] + safe
    sheet = openpyxl.load_workbook(io.BytesIO(writer_for("a.xlsx")(table))).active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
