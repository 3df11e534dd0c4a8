"""Draw the manual's pictures from runs on the examples. The report's first page needs Pango and pdftoppm.

python tools/pictures.py [decision] [smooth] [forecast] [report-page-one]
"""

import contextlib
import io
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from PIL import Image

from prefect_parsimony import fit, select
from prefect_parsimony.cli import main as parsimony
from prefect_parsimony.reports import render_html, render_pdf

ROOT = Path(__file__).parents[1]
BLUE, PALE, GREY = "#1f5c99", "#d6e4f2", "#555555"


def example_of(page: str) -> dict[str, Any]:
    """The names that the page's first Python example leaves."""
    names: dict[str, Any] = {}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)[1], names)
    return names


def canvas(panels: int = 1) -> tuple[Figure, Any]:
    figure = Figure(figsize=(7, 2.6), layout="constrained")
    axes = figure.subplots(1, panels)
    for each in figure.axes:
        each.spines[["top", "right"]].set_visible(False)
    return figure, axes


def decision(target: Path) -> None:
    record = example_of("method.md")["record"]
    table = record.table().sort_index()
    figure, (left, right) = canvas(2)
    leader = table.loc[table.cv.idxmin()]
    for axes, scores, width, title in (
        (left, table.aicc, 2, "AICc, with the delta band"),
        (right, table.cv, leader.cv_se, "CV loss, with the one-SE band"),
    ):
        axes.axhspan(scores.min(), scores.min() + width, color=PALE)
        axes.scatter(table.index, scores, color=[BLUE if name == record.chosen else GREY for name in table.index])
        axes.annotate(
            "chosen", (record.chosen, scores[record.chosen]), (-17, 9), textcoords="offset points", color=BLUE
        )
        axes.set_title(title, fontsize=10)
    left.set_ylim(table.aicc.min() - 2, table.aicc["C"] + 5)
    left.text(0.03, 0.93, "A and B lie higher", transform=left.transAxes, color=GREY)
    figure.savefig(target, dpi=100)


def smooth(target: Path) -> None:
    model = example_of("models/smooths.md")["model"]
    ages = pd.read_csv("examples/claims/data.csv").age.drop_duplicates().sort_values()
    figure, axes = canvas()
    for zone, style in (("city", "-"), ("suburb", "--"), ("country", ":")):
        rates = model.predict(pd.DataFrame({"age": ages, "zone": zone, "years": 1.0}))
        axes.plot(ages, rates, style, color=BLUE, label=zone)
    axes.set(xlabel="Age of the driver", ylabel="Claims a year", ylim=0)
    axes.legend(frameon=False)
    figure.savefig(target, dpi=100)


def forecast(target: Path) -> None:
    source = "examples/time-series/data.csv"
    with tempfile.TemporaryDirectory() as folder:
        parsimony(["init", source, "--response", "temperature", "--horizon", "12", "--out", f"{folder}/sea.yaml"])
        ahead = fit(f"{folder}/sea.yaml").forecast()
    past = pd.read_csv(source, parse_dates=["month"]).tail(60)
    figure, axes = canvas()
    axes.plot(past.month, past.temperature, color=GREY)
    axes.fill_between(ahead.month, ahead.low, ahead.high, color=PALE)
    axes.plot(ahead.month, ahead.prediction, color=BLUE)
    axes.set(ylabel="Temperature, °C")
    figure.savefig(target, dpi=100)


def report_page_one(target: Path) -> None:
    pdf = render_pdf(render_html(select("examples/time-series/spec.yaml")), b"")
    subprocess.run(["pdftoppm", "-png", "-r", "100", "-singlefile", "-", target.with_suffix("")], input=pdf, check=True)


PICTURES = {"decision": decision, "smooth": smooth, "forecast": forecast, "report-page-one": report_page_one}

if __name__ == "__main__":
    for name in sys.argv[1:] or PICTURES:
        path = ROOT / "docs" / "images" / f"{name}.png"
        with contextlib.chdir(ROOT), contextlib.redirect_stdout(io.StringIO()):
            PICTURES[name](path)
        Image.open(path).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)
