"""How long a report takes to render, and how large it is, as the rows and the candidates grow.

python benchmarks/report.py
"""

import io
import time

import numpy as np
import pandas as pd
from pypdf import PdfReader

from prefect_parsimony import Record, Spec, select
from prefect_parsimony.reports import render_html, render_pdf

COLUMNS = [f"x{number}" for number in range(1, 21)]
NESTED = [{"name": f"first-{size}", "formula": "y ~ " + " + ".join(COLUMNS[:size])} for size in range(1, 21)]
SUBSETS = [{"formula": "y ~ .", "search": "subsets"}]
JOBS = {
    "20 formulas, 1,000 rows": (NESTED, 1_000),
    "20 formulas, 1,000,000 rows": (NESTED, 1_000_000),
    "2^20 subsets, 1,000 rows": (SUBSETS, 1_000),
}


def record_of(candidates: list[dict[str, str]], rows: int) -> Record:
    generator = np.random.default_rng(0)
    table = pd.DataFrame(generator.normal(size=(rows, len(COLUMNS))), columns=COLUMNS)
    table["y"] = table[COLUMNS[:8]] @ (1 / np.arange(1, 9)) + generator.normal(size=rows)
    return select(Spec(response="y", candidates=candidates, cv={"repeats": 1}), data=table)


def main() -> None:
    print("| Record | HTML | PDF | Pages | CPU s, HTML | CPU s, PDF |\n|---|--:|--:|--:|--:|--:|")
    for job, (candidates, rows) in JOBS.items():
        record = record_of(candidates, rows)
        started = time.process_time()
        html = render_html(record)
        halfway = time.process_time()
        pdf = render_pdf(html, record.model_dump_json().encode())
        ended = time.process_time()
        sizes = (
            f"{len(html.encode()) / 1000:.0f} kB | {len(pdf) / 1000:.0f} kB | {len(PdfReader(io.BytesIO(pdf)).pages)}"
        )
        print(f"| {job} | {sizes} | {halfway - started:.1f} | {ended - halfway:.1f} |", flush=True)


if __name__ == "__main__":
    main()
