"""`parsimony export` and `parsimony evaluate`."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from functools import partial

import openpyxl
import pandas as pd
import pytest
from jobs import spec_of, table
from pytest import approx

from prefect_parsimony import fit
from prefect_parsimony.cli.terminal import show_table
from prefect_parsimony.cli.typesetting import latex

LABELS = {"a": "=1+1", "b": "<r>a|b</r> *c* [d](e)", "c": "50% & \\input{x}_--"}
EVERY = table(300).assign(g=lambda frame: frame.g.map(LABELS))


@pytest.fixture(scope="module")
def model():
    costs = {"false_positive": 1, "false_negative": 3}
    return fit(spec_of("hit ~ x + g", costs=costs, holdout=0.3), EVERY[:200])


@pytest.fixture
def folder(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model.save("model")
    EVERY[:200].to_csv("early.csv", index=False)
    EVERY[200:].to_csv("late.csv", index=False)
    return tmp_path


def test_a_workbook_has_every_table_with_its_text_as_text(model, folder, parsimony):
    assert parsimony("export", "model", "--out", "tables.xlsx").status == 0
    workbook = openpyxl.load_workbook("tables.xlsx")
    assert workbook.sheetnames == list(model.tables())
    cells = {cell.value: cell.data_type for cell in workbook["ratios"]["B"]}
    assert [cells[label] for label in LABELS.values()] == ["s"] * 3


def test_a_csv_has_one_table(model, folder, parsimony):
    assert "--table chooses among candidates, coefficients" in parsimony("export", "model", "--out", "one.csv").out
    assert pd.read_csv("one.csv").estimate.tolist() == approx(model.tables()["coefficients"].estimate.tolist())
    parsimony("export", "model", "--out", "one.csv", "--table", "ratios")
    assert "'=1+1" in pd.read_csv("one.csv").level.tolist()
    parsimony("export", "model", "--out", "one.csv", "--out-of-fold", "early.csv")
    assert list(pd.read_csv("one.csv")) == ["row", "hit", "fold", "prediction", "decision"]


def test_no_label_becomes_markup(folder, parsimony):
    for name in ("tables.md", "tables.tex"):
        parsimony("export", "model", "--out", name)
    markdown, tex = ((folder / name).read_text(encoding="utf-8") for name in ("tables.md", "tables.tex"))
    assert r"| &lt;r>a\|b&lt;/r> \*c\* \[d\](e) |" in markdown
    assert "| Model | K | Log-lik. | AICc | Δ | Weight | Cum. weight | Chosen |" in markdown
    assert r"& 50\% \& \textbackslash{}input\{x\}\_\allowbreak{}-{}- &" in tex
    assert tex.isascii()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_and_fits_the_page(model, tmp_path):
    names = ["a_b & 50%", 'relevel(g, "b") ^ #1 $5', "≥ 65 µg ≤ α", " + ".join(["a_long_name_of_a_column"] * 9)]
    wide = pd.DataFrame({"model": names} | {f"loss_{each}": -1234.5 for each in range(9)})
    tables = model.tables() | {"wide": wide, "wrapped": wide.iloc[:, :3]}
    start = rb"\documentclass{article}\usepackage{array,booktabs,longtable}\begin{document}"
    (tmp_path / "paper.tex").write_bytes(start + latex(tables) + rb"\end{document}")
    command = ["pdflatex", "-interaction=nonstopmode", "paper"]
    for _ in range(2):  # longtable learns its widths in the first pass
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert (done.returncode, b"Overfull" in done.stdout) == (0, False), done.stdout


def test_a_long_name_over_numbers_is_wrapped_and_is_no_markup(capsys):
    name = "[/b] " + " + ".join("abcdefghijklmnop")
    show_table(["measure", name], [("auc", "0.7")], numbers=[name])
    shown = capsys.readouterr().out
    assert "[/b]" in shown and max(map(len, shown.splitlines())) < 40


def test_sql_decides_as_python_does(model, folder, parsimony):
    assert parsimony("export", "model", "--out", "score.sql", "--dialect", "sqlite", "--from", "late").status == 0
    with closing(sqlite3.connect(":memory:")) as database:
        EVERY[200:].to_sql("late", database, index=False)
        scored = pd.read_sql((folder / "score.sql").read_text(encoding="utf-8"), database)
    assert scored.prediction.tolist() == approx(model.predict(EVERY[200:]).tolist())


def test_evaluate_prints_and_writes_the_measures(model, folder, parsimony):
    answer = parsimony("evaluate", "model", "late.csv", "--out", "measures.csv")
    written = pd.read_csv("measures.csv", index_col="measure")
    pd.testing.assert_frame_equal(written, model.evaluate(EVERY[200:]))
    assert "on 100 rows" in answer.out and f"{written.estimate['sensitivity']:.4f}" in answer.out


@pytest.mark.parametrize("out", ["out.csv", "out.parquet", "out.xlsx", "out.jsonl"])
def test_predict_adds_the_decision(out, model, folder, parsimony):
    EVERY[200:].assign(x=EVERY.x.mask(EVERY.t == 201)).to_csv("new.csv", index=False)
    assert parsimony("predict", "model", "new.csv", "--out", out).status == 0
    read = {"csv": pd.read_csv, "parquet": pd.read_parquet, "xlsx": partial(pd.read_excel, engine="calamine")}.get(
        out[4:]
    )
    written = read(out) if read else pd.read_json(out, lines=True)
    assert pd.isna(written.decision[0]) and written.decision[1:].tolist() == (written.prediction[1:] > 0.25).tolist()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("export model --out a.docx", ".md, .tex, .sql"),
        ("export model --out a.csv --table ratio", "'ratios'"),
        ("export model --out a.csv --table ratios --table cutoffs", "holds one table"),
        ("export model --out a.xlsx --dialect sqlite", "are for SQL"),
        ("export model --out a.sql --table late", "with --from"),
        ("export model --out early.csv --out-of-fold early.csv", "the data itself"),
        ("export model --out a.csv --out-of-fold late.csv", "not the data"),
        ("evaluate model late.csv --out late.csv", "the data itself"),
        ("evaluate model late.csv --segment p", "no segments"),
    ],
)
def test_mistakes_are_explained(words, said, folder, parsimony):
    answer = parsimony(*words.split())
    assert (answer.status, said in answer.err) == (2, True), answer.err
