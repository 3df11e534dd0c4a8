import io
import shutil
from pathlib import Path

import fsspec
import openpyxl
import pandas as pd
import pytest
from fsspec.implementations.local import LocalFileSystem

from prefect_parsimony import ParsimonyError, load_model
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


@pytest.mark.parametrize("data", ["new*.csv", "file://{}/new*.csv", "link.csv"])
def test_no_file_of_the_data_is_overwritten(data, parsimony, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("new1.csv", "new2.csv"):
        Path(name).write_text(NEW)
    Path("link.csv").symlink_to("new2.csv")
    answer = parsimony("predict", SHOPS, data.format(tmp_path), "--out", "new2.csv")
    assert (answer.status, "the data itself" in answer.err, Path("new2.csv").read_text()) == (2, True, NEW)


def test_every_row_comes_out_and_the_readers_warnings_are_printed(predict, tmp_path):
    answer = predict("shop,region,size,weeks\nAl,north,2,10\n,,,\nBo,south,3,10\nDi Wu,,,\n")
    table = pd.read_csv(tmp_path / "out.csv").fillna({"shop": ""})
    assert table.shop.tolist() == ["Al", "", "Bo", "Di Wu"]
    assert table.prediction.notna().tolist() == [True, False, True, False]
    assert "Row 5 of the file may be a total or a note" in answer.err


def test_advice_on_reading_names_an_option_that_works(parsimony, predict, tmp_path):
    assert "`--decimal`" in predict("region;size;weeks\nnorth;1,200;10\nnorth;-;-\n").err
    options = ("--out", tmp_path / "out.csv", "--decimal", ",", "--skip-rows", "3")
    assert parsimony("predict", SHOPS, tmp_path / "new.csv", *options).status == 0
    clean = pd.DataFrame({"region": ["north"], "size": 1.2, "weeks": 10})
    expected = load_model(SHOPS).apply(clean).values.tolist()
    assert pd.read_csv(tmp_path / "out.csv").prediction.tolist() == pytest.approx(expected)


def test_a_spec_stands_for_its_model_in_force(predict, project, server, quick_reports, monkeypatch):
    project.run()
    monkeypatch.chdir(project.folder)
    assert "1 predictions by line" in predict("x\n1\n", model="spec.yaml").out
    with pytest.raises(ParsimonyError, match="is a spec"):
        load_model("spec.yaml")


def test_the_password_in_a_model_s_address_reaches_its_store(predict, monkeypatch):
    def behind_a_password(url, **options):
        if ":secret@" not in url:
            raise PermissionError("Authentication failed")
        return LocalFileSystem(), str(SHOPS)

    monkeypatch.setattr(fsspec, "url_to_fs", behind_a_password)
    assert predict(model="sftp://ana:secret@store/shops").status == 0


def test_a_model_s_folder_may_be_named_like_a_spec(predict, tmp_path):
    load_model(SHOPS).save(tmp_path / "model.yaml")
    assert predict(model=tmp_path / "model.yaml").status == 0
