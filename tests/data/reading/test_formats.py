"""The same table gives the same frame and fingerprint from every format."""

import gzip
import pickle
import subprocess
import sys
import zipfile
from decimal import Decimal
from functools import partial

import fsspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from saved_tables import MIXED_REQUEST, assert_same, codes, column, mixed_table, read, values

from prefect_parsimony import DataError
from prefect_parsimony.data.reading import Request, read_raw, read_table
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.spec import DataSpec


def zstandard(frame, path):
    with pa.output_stream(path, compression="zstd") as stream:
        stream.write(frame.to_csv(index=False).encode())


WRITERS = {
    **dict.fromkeys(("csv", "csv.gz", "csv.bz2", "csv.xz", "csv.zip"), lambda f, path: f.to_csv(path, index=False)),
    "csv.zst": zstandard,
    "tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t"),
    "german.csv": lambda frame, path: frame.to_csv(path, index=False, sep=";", decimal=","),
    "indexed.csv": lambda frame, path: frame.to_csv(path),
    "really-text.xls": lambda frame, path: frame.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "feather": lambda frame, path: frame.to_feather(path),
    "dta": lambda frame, path: frame.astype({"member": str}).to_stata(path, write_index=False, version=118),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True, date_format="iso"),
    "json": lambda frame, path: frame.to_json(path, orient="records", date_format="iso", indent=2),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_gives_the_frame_of_the_dataframe(tmp_path, suffix):
    WRITERS[suffix](mixed_table(), tmp_path / f"data.{suffix}")
    assert_same(read(tmp_path / f"data.{suffix}", MIXED_REQUEST), read(mixed_table(), MIXED_REQUEST))


@pytest.mark.parametrize("backend", ["numpy_nullable", "pyarrow"])
def test_every_pandas_backend_gives_the_same_frame(backend):
    converted = mixed_table().convert_dtypes(dtype_backend=backend)
    assert_same(read(converted, MIXED_REQUEST), read(mixed_table(), MIXED_REQUEST))


def test_each_column_has_one_of_three_types_and_the_record_says_which():
    table = read(mixed_table(), MIXED_REQUEST)
    assert values(table, "key") == ["007", "07", "7", "70"]
    assert values(table, "code") == ["1", "2", None, "10"]
    assert list(table.frame["site"].cat.categories) == ["3", "1", "2"]
    assert values(table, "member") == ["true", "false", "true", "true"]
    assert [str(table.frame[name].dtype) for name in ("day", "count")] == ["datetime64[us]", "float64"]
    readings = {reading.name: (reading.kind, reading.missing, reading.levels) for reading in table.source.columns}
    assert [readings[name] for name in ("region", "day", "amount")] == [
        ("label", 1, 3),
        ("date", 1, None),
        ("number", 1, None),
    ]


@given(st.lists(st.floats(allow_nan=False), min_size=2, max_size=30), st.sampled_from([",.", ";,"]))
def test_floats_come_back_bit_for_bit(numbers, marks):
    frame = pd.DataFrame({"x": [0.5, *numbers], "y": 1.0})
    table = read(frame.to_csv(index=False, sep=marks[0], decimal=marks[1]))
    assert table.frame["x"].to_numpy().tobytes() == frame["x"].to_numpy().tobytes()


def test_the_fingerprint_follows_values_and_row_order_but_not_column_order():
    frame = mixed_table()
    original = read(frame).source.fingerprint
    assert read(frame.iloc[:, ::-1]).source.fingerprint == original
    changes = [frame.iloc[::-1], frame.replace({-0.1: np.nextafter(-0.1, 0)}), frame.replace({"NA": "EU"})]
    assert original not in {read(changed).source.fingerprint for changed in changes}
    assert column([-0.0, -np.nan]).source.fingerprint == column([0.0, np.nan]).source.fingerprint


def test_parquet_decimals_are_numbers(tmp_path):
    pd.DataFrame({"x": [Decimal("1.10"), Decimal("0.30"), None], "y": 1}).to_parquet(tmp_path / "data.parquet")
    assert values(read(tmp_path / "data.parquet")) == [1.1, 0.3, None]


@pytest.mark.parametrize("suffix", ["parquet", "feather", "jsonl"])
def test_long_integers_stay_distinct_labels(tmp_path, suffix):
    WRITERS[suffix](pd.DataFrame({"x": pd.array([2**62, 2**62 + 1, None], "Int64"), "y": 1}), tmp_path / "data")
    assert values(read(tmp_path / "data", Request(("x",), labels=frozenset("x")))) == [str(2**62), str(2**62 + 1), None]


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_value_labels_are_labels_but_do_not_turn_amounts_into_labels(tmp_path, version):
    labels = {"g": {1: "North", 2: "South"}, "x": {99: "refused"}}
    frame = pd.DataFrame({"g": [1, 2, 1, 2], "x": [30, 41, 99, 52]})
    frame.to_stata(tmp_path / "data.dta", write_index=False, version=version, value_labels=labels)
    table = read(tmp_path / "data.dta")
    assert (values(table, "g"), table.strays["x"].to_dict()) == (["North", "South"] * 2, {2: "refused"})
    assert values(read(tmp_path / "data.dta", missing=["refused"])) == [30, 41, None, 52]


def test_a_sas_transport_file_keeps_its_zeros(tmp_path):
    frame = pd.DataFrame({"x": [0, 1.5, np.nan, -2.25] * 5, "g": ["a", "é", "b", None] * 5})
    pyreadstat.write_xport(frame, tmp_path / "data.xpt", file_format_version=5)
    assert_same(read(tmp_path / "data.xpt"), read(frame))


STATISTICAL = {
    "transport 5": partial(pyreadstat.write_xport, file_format_version=5),
    "transport 8": pyreadstat.write_xport,
    "Stata": pyreadstat.write_dta,
    "Stata 13": partial(pyreadstat.write_dta, version=13),
    "SPSS": pyreadstat.write_sav,
    "compressed SPSS": partial(pyreadstat.write_sav, compress=True),
}


@pytest.mark.parametrize("format", STATISTICAL)
@pytest.mark.parametrize("rows", [3, 7, 10])
def test_statistical_files_keep_their_last_row_and_their_dates(tmp_path, format, rows):
    days = pd.date_range("2024-01-31", periods=rows)
    frame = pd.DataFrame({"x": np.arange(rows) / 2, "day": days.date, "g": ["north"] * (rows - 1) + [""]})
    STATISTICAL[format](frame, tmp_path / "data")
    assert_same(read(tmp_path / "data"), read(frame.assign(day=days)))


@pytest.mark.parametrize("write", [pyreadstat.write_dta, pyreadstat.write_sav])
def test_two_codes_may_share_a_label(tmp_path, write):
    labels = {"g": {1: "Süd", 8: "other", 9: "other"}}
    write(pd.DataFrame({"g": [1, 8, 9, None], "x": 1.5}), tmp_path / "data", variable_value_labels=labels)
    assert values(read(tmp_path / "data"), "g") == ["Süd", "other", "other", None]


def test_the_missing_codes_that_an_spss_file_declares_are_missing(tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"x": [30, 99, 41], "y": 1}), tmp_path / "data", missing_ranges={"x": [99]})
    assert values(read(tmp_path / "data")) == [30, None, 41]


@pytest.mark.parametrize("is_remote", [False, True])
def test_a_partitioned_parquet_folder_is_one_table(tmp_path, is_remote):
    frame = pd.DataFrame({"year": [2023, 2023, 2024], "shop": ["007", "7", "New York"], "x": [0.5, 1.5, 2.5]})
    folder = f"memory://{tmp_path.name}/sales" if is_remote else str(tmp_path / "a=b" / "sales")
    frame.astype({"year": "Int64"}).to_parquet(folder, partition_cols=["year", "shop"])
    with fsspec.open(f"{folder}/_SUCCESS", "wb"):
        pass
    request = Request((), everything=True, labels=frozenset({"shop"}))
    assert_same(read(folder, request), read(frame[["x", "year", "shop"]], request))


WITH_NA = {"na.csv": lambda frame, path: frame.to_csv(path, na_rep="NA")}


@pytest.mark.parametrize("suffix", [None, *WRITERS, *WITH_NA])
def test_empty_rows_leave_the_fingerprint_as_it_is(tmp_path, suffix):
    clean = pd.DataFrame({"member": ["a", "b", None], "x": [1.5, np.nan, 2.0]})
    source = padded = clean.reindex([-1, 0, -2, 1, 2, -3]).reset_index(drop=True)
    if suffix:
        (WRITERS | WITH_NA)[suffix](padded, source := tmp_path / f"data.{suffix}")
    assert read(source, missing="NA").source.fingerprint == read(clean).source.fingerprint


def test_the_record_counts_empty_rows_and_a_lone_na_is_a_label():
    table = read(pd.DataFrame({"x": ["NA", None, "EU", " "]}))
    assert (values(table), table.source.how) == (["NA", "EU"], {"empty_rows": "2"})


@pytest.mark.parametrize("suffix", ["csv.gz", "csv.bz2", "csv.xz", "csv.zst", "csv.zip", "xlsx"])
def test_a_file_that_expands_past_the_limit_is_refused(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(limits, "EXPANDED_BYTES", 20_000)
    WRITERS[suffix](pd.DataFrame({"x": [1.125] * 2_000, "y": 2.125}), path := tmp_path / f"data.{suffix}")
    for source in (path, f"zip://data.csv::{path}") if suffix == "csv.zip" else (path,):
        with pytest.raises(DataError, match="expands past the limit of 20,000 bytes"):
            read(source)


@pytest.mark.parametrize("suffix", ["csv.gz", "parquet", "feather"])
def test_a_table_of_too_many_cells_is_refused(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(limits, "TABLE_CELLS", 1_000)
    WRITERS[suffix](pd.DataFrame({"x": [1] * 600, "y": 2}), tmp_path / f"data.{suffix}")
    with pytest.raises(DataError, match="limits are 1,000 cells"):
        read(tmp_path / f"data.{suffix}")


def test_a_dataframe_is_shared_and_never_changed():
    frame = pd.DataFrame({"x": [1.5, -999.0], "z": [0.5, 2.0], " g ": [" a", "b"]}, index=[7, 7])
    before = frame.copy()
    assert np.shares_memory(read(frame).frame["z"].to_numpy(), frame["z"].to_numpy())
    table = read(frame, missing=["-999"])
    table.frame.loc[0, "z"] = 9.0
    assert list(table.frame.index) == [0, 1]
    pd.testing.assert_frame_equal(frame, before)


def test_a_column_of_lists_matters_only_if_it_is_asked_for():
    tags = pd.array([[1, 2], [3]], pd.ArrowDtype(pa.list_(pa.int8())))
    assert values(read(pd.DataFrame({"tags": tags, "x": [1, 2]}), Request(("x",)))) == [1, 2]


def test_a_named_index_is_read_only_on_request():
    frame = pd.DataFrame({"y": [1, 2]}, index=pd.period_range("2024-01", periods=2, freq="M", name="month"))
    assert list(read(frame).frame) == ["y"]
    assert values(read(frame, Request(("month",))), "month") == list(pd.to_datetime(["2024-01-01", "2024-02-01"]))


def test_a_glob_stacks_files_by_column_name(tmp_path):
    folder = tmp_path / "extracts [2024]"
    folder.mkdir()
    (folder / "1.csv").write_text("x,y,note\n1.5,2,a\n")
    (folder / "2.csv").write_text("Title\nY;X\n4;3\n6;5\n")
    table = read_table(DataSpec(source="*.csv"), Request(("x", "y")), folder)
    assert table.frame.to_dict("list") == {"x": [1.5, 3, 5], "y": [2, 4, 6]}
    assert table.source.how["files"] == "2"
    assert codes(table) == ["files-differ"]


def test_the_source_starts_at_the_spec_and_an_override_at_the_working_directory(tmp_path, monkeypatch):
    for name, value in (("spec", 1), ("work", 2)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a[1].csv").write_text(f"x,y\n{value},0\n")
    monkeypatch.chdir(tmp_path / "work")
    arguments = (DataSpec(source="a[1].csv"), Request(("x",)), tmp_path / "spec")
    assert (values(read_table(*arguments)), values(read_table(*arguments, "a[1].csv"))) == ([1], [2])


def test_an_archive_of_several_files_needs_one_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        archive.writestr("a.csv", "x,y\n1,0\n")
        archive.writestr("b.csv", "x,y\n2,0\n")
    with pytest.raises(DataError, match=r"a\.csv, b\.csv.*zip://"):
        read(tmp_path / "both.zip")
    assert values(read_table(DataSpec(source="zip://b.csv::both.zip"), Request(("x",)), tmp_path)) == [2]


def test_raw_cells_are_as_found_in_the_rows_of_the_table(tmp_path):
    (tmp_path / "data.csv").write_text("Title;\nkey;x\n007;1,50\n;\nN A;-\nTotal;1,50\n")
    raw = read_raw(DataSpec(source="data.csv"), tmp_path)
    assert raw.to_dict("list") == {"key": ["007", "N A"], "x": ["1,50", "-"]}
    assert values(read(tmp_path / "data.csv")) == [1.5, None]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"PAR1 cut short", "Parquet file is damaged"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "not a workbook"),
        (gzip.compress(b"x,y\n1,2\n", mtime=0)[:-6], "incomplete"),
        (b"<!DOCTYPE html><title>Log in</title>", "web page"),
        (b"SQLite format 3\0", "data.query"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "Export the table to CSV"),
        (pickle.dumps(mixed_table()), "Export the table to CSV"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3\0\4\5\0\0\3\5\0", mtime=0), "Export the table to CSV"),
        (b"%PDF-1.4\n", "Export the table to CSV"),
        (b"ARROW1\0\0 cut short", "Feather file is damaged"),
        (b"<stata_dta><header>", "Stata file is damaged"),
        (bytes(12) + b"\xc2\xea\x81\x60", "SAS file is damaged"),
        (b'{"x": 1}\n\n{"x": 2,\n', "line 3 is not JSON"),
        (b'{"x": {"0": 1, "1": 2}}', "one value per column"),
    ],
)
def test_an_unreadable_file_names_the_cause(content, cause):
    with pytest.raises(DataError, match=cause):
        read(content)


def test_a_source_that_is_not_there_names_the_cause(tmp_path):
    (tmp_path / "sales.csv").touch()
    causes = {"sale.csv": r"Did you mean 'sales\.csv'", "*.tsv": "No file matches", ".": "is a folder"}
    for name, cause in causes.items():
        with pytest.raises(DataError, match=cause):
            read(tmp_path / name)
    with pytest.raises(DataError, match=r"data\.source"):
        read(None)
    with pytest.raises(DataError, match="not a list"):
        read([1, 2])


PIECES = [*',,;\t\n\n\r"" -.%#x/', "1", "20", "1,234", "2024-01-31", "1/2/2024", "NA", "Total", "é", "{", "inf", "\0"]


@settings(max_examples=150)
@given(st.binary(max_size=60) | st.lists(st.sampled_from(PIECES), max_size=40).map(lambda p: "".join(p).encode()))
def test_any_content_gives_a_typed_table_or_a_data_error(content):
    try:
        table = read(b"x,y\n" * (len(content) % 2) + content, Request((), True, dates=frozenset("y")))
    except DataError as error:
        assert str(error)
    else:
        assert set(map(str, table.frame.dtypes)) <= {"float64", "category", "datetime64[us]"}


def test_reading_imports_no_prefect_and_the_spec_no_numerical_library():
    code = (
        "import sys, prefect_parsimony.schema.spec; assert not {'numpy', 'pandas'} & set(sys.modules);"
        "import prefect_parsimony.data.reading.database; assert 'prefect' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
