"""Write the data of the example of classes again: python examples/make_classes.py"""

from pathlib import Path

import numpy as np
import pandas as pd


def journeys(rows: int = 900) -> pd.DataFrame:
    """Each commuter takes the way with the highest utility. Age and rain have no effect."""
    generator = np.random.default_rng(0)
    distance = generator.lognormal(1.6, 0.7, rows).round(1)
    income = generator.lognormal(3.6, 0.4, rows).round()
    area = generator.choice(["centre", "suburb", "village"], rows, p=[0.35, 0.4, 0.25])
    age, rain = generator.integers(18, 66, rows), generator.choice(["no", "yes"], rows, p=[0.7, 0.3])
    utilities = {
        "bicycle": 2.6 - 1.5 * np.log(distance),
        "bus": 0.2 + 0.5 * (area == "centre") - 0.6 * (area == "village"),
        "car": -1.0 + 0.03 * income + 0.6 * (area != "centre"),
        "train": -2.2 + 1.1 * np.log(distance),
    }
    ways = (pd.DataFrame(utilities) + generator.gumbel(size=(rows, len(utilities)))).idxmax(axis=1)
    return pd.DataFrame({"way": ways, "distance": distance, "income": income, "area": area, "age": age, "rain": rain})


if __name__ == "__main__":
    path = Path(__file__).parent / "classes" / "data.csv"
    journeys().to_csv(path, index=False, float_format="%.8g", lineterminator="\n")
