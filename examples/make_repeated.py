"""Write the repeated-measures example's data.csv again: python examples/make_repeated.py"""

from pathlib import Path

import numpy as np
import pandas as pd


def recovery(patients: int = 40) -> pd.DataFrame:
    """Simulated. Each patient has a level and a rate of their own; therapy raises the rate, and age does nothing."""
    generator = np.random.default_rng(0)
    patient, week = np.divmod(np.arange(6 * patients), 6)
    therapy, age = (np.arange(patients) % 2)[patient], generator.integers(30, 80, patients)[patient]
    level, rate = generator.multivariate_normal([50, 2], [[64, 3], [3, 2]], patients, method="cholesky")[patient].T
    score = generator.normal(level + (rate + 2 * therapy) * week, 3).round(1)
    visits = {"patient": [f"p{at + 1:02}" for at in patient], "arm": np.where(therapy, "therapy", "usual")}
    attended = generator.random(len(week)) < 0.9
    return pd.DataFrame(visits | {"age": age, "week": week, "score": score})[attended]


if __name__ == "__main__":
    path = Path(__file__).parent / "repeated-measures" / "data.csv"
    recovery().to_csv(path, index=False, float_format="%.8g", lineterminator="\n")
