"""Bring the simulated database of rents.yaml to a month of the year.

    python month.py MONTH

`flats` has the flats that were listed up to that month, from the December before. `lettings` has their
rents, which are known a month after the listing. From July on, high floors cost more and low ones less.
"""

import os
import sys

import numpy as np
import pandas as pd
from sqlalchemy import create_engine

FLATS, JULY = 300, 7


def listed_in(month: int) -> pd.DataFrame:
    generator = np.random.default_rng(100 + month)
    area, distance = generator.uniform(25, 120, FLATS).round(), generator.uniform(0.5, 12, FLATS).round(1)
    floor = generator.integers(0, 9, FLATS)
    rent = generator.normal(450 + 11 * area - 25 * distance + 35 * (floor - 4) * (month >= JULY), 80).round()
    ids = 1000 * month + np.arange(FLATS)
    return pd.DataFrame({"id": ids, "month": month, "area": area, "distance": distance, "floor": floor, "rent": rent})


def advance(month: int) -> None:
    flats = pd.concat(map(listed_in, range(month + 1)))
    tables = {"flats": flats.drop(columns="rent"), "lettings": flats.loc[flats.month < month, ["id", "rent"]]}
    engine = create_engine(os.environ["RENTS_DATABASE"])
    with engine.begin() as database:
        for name, table in tables.items():
            table.to_sql(name, database, if_exists="replace", index=False)
    engine.dispose()


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in map(str, range(1, 13)) or "RENTS_DATABASE" not in os.environ:
        sys.exit("Set RENTS_DATABASE to a database's SQLAlchemy URL, and give a month from 1 to 12.")
    advance(int(sys.argv[1]))
