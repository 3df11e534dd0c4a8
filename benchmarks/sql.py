"""The size of each model's SQL, and the seconds by the clock in which each database prepares it and scores some rows.

python benchmarks/sql.py [--rows 3000] [--scored 2000] [--jit] [MODEL ...]

It uses the throwaway PostgreSQL of the tests.
"""

import argparse
import sqlite3
import sys
import time
import warnings
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import psycopg
from one_record import applicants, models

from prefect_parsimony import DataError

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import postgres_server
from databases import Database


def seconds(database: Database, statement: str) -> tuple[float, pd.DataFrame]:
    started = time.perf_counter()
    found = database.run(statement)
    return time.perf_counter() - started, found


def measured(model, database: Database, new: pd.DataFrame) -> dict[str, object]:
    started = time.process_time()
    try:
        statement = model.to_sql("rows", dialect=database.dialect)
    except DataError as error:
        return {"refused": str(error)}
    writing = time.process_time() - started
    database.load(new[:1])
    one = seconds(database, statement)[0]
    database.load(new)
    every, found = seconds(database, statement)
    gap = np.abs(found["prediction"].to_numpy(float) - model.predict(new).to_numpy()).max()
    return {
        "kB": len(statement) // 1000,
        "writing": writing,
        "one row": one,
        "all rows": every,
        "largest gap": f"{gap:.0e}",
    }


def compare(fitted, new: pd.DataFrame, jit: bool) -> None:
    with postgres_server.running(postgres_server.binaries()) as url:
        databases = [
            Database("sqlite", sqlite3.connect(":memory:")),
            Database("duckdb", duckdb.connect(config={"threads": 1})),
            Database("postgres", psycopg.connect(url, autocommit=True, options=f"-c jit={'on' if jit else 'off'}")),
        ]
        for model in fitted:
            found = {each.dialect: measured(model, each, new) for each in databases}
            print(model.name, pd.DataFrame(found).T.infer_objects().round(2).to_string(), sep="\n", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["GLM", "smooths", "boosted trees"], help="also forest, average")
    parser.add_argument("--rows", type=int, default=3_000)
    parser.add_argument("--scored", type=int, default=2_000)
    parser.add_argument("--jit", action="store_true", help="leave PostgreSQL's compilation of expressions on")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    compare(
        models(applicants(arguments.rows), arguments.names),
        applicants(arguments.scored).drop(columns="y"),
        arguments.jit,
    )
