"""Write each example's data.csv again: python examples/make_data.py"""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes
from statsmodels.datasets import anes96, elnino, randhie


def diabetes() -> pd.DataFrame:
    names = {"bp": "pressure", "s1": "cholesterol", "s2": "ldl", "s3": "hdl", "s4": "ratio"}
    names |= {"s5": "triglycerides", "s6": "glucose", "target": "progression"}
    return load_diabetes(as_frame=True, scaled=False).frame.rename(columns=names)


def vote() -> pd.DataFrame:
    survey = anes96.load_pandas().data
    names = {"PID": "party", "selfLR": "own_view", "ClinLR": "clinton_view", "DoleLR": "dole_view"}
    names |= {"TVnews": "tv_news", "age": "age", "educ": "education", "income": "income"}
    return survey[list(names)].rename(columns=names).assign(vote=survey["vote"].map({0: "Clinton", 1: "Dole"}))


def visits() -> pd.DataFrame:
    # A person's years are adjacent rows, and the data have no id to group them by; every 20th row keeps them apart.
    people = randhie.load_pandas().data.iloc[::20]
    names = {"mdvis": "visits", "disea": "diseases", "physlm": "limitation"}
    names |= {"lncoins": "log_coinsurance", "idp": "deductible"}
    rated = [people[column] == 1 for column in ("hlthg", "hlthf", "hlthp")]
    health = np.select(rated, ["good", "fair", "poor"], "excellent")
    return people[list(names)].rename(columns=names).assign(health=health)


def sea_temperature() -> pd.DataFrame:
    years = elnino.load_pandas().data.set_index("YEAR")
    months = pd.date_range(f"{years.index[0]:.0f}-01-01", periods=years.size, freq="MS")
    return pd.DataFrame({"month": months, "season": months.month_name(), "temperature": years.to_numpy().ravel()})


def claims(rows: int = 4_000) -> pd.DataFrame:
    generator = np.random.default_rng(0)
    age, years = generator.integers(18, 80, rows), generator.uniform(0.1, 1, rows).round(2)
    zone = generator.choice(["city", "country", "suburb"], rows)
    rate = np.exp(-1.4 + 1.2 * np.exp((18 - age) / 8) + 0.5 * (zone == "city")) * generator.gamma(1, 1, rows)
    counts = generator.poisson(rate * years)
    policies = {"age": age, "zone": zone, "car_age": generator.integers(0, 15, rows), "years": years}
    return pd.DataFrame(policies | {"claims": counts, "cost": generator.gamma(2 * counts, 600).round(2)})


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


def subscribers(rows: int = 1_200) -> pd.DataFrame:
    """Simulated. They joined over four years, each channel has a hazard of its own shape, and age does nothing."""
    generator = np.random.default_rng(0)
    plan, channel = generator.choice(["monthly", "yearly"], rows), generator.choice(["shop", "web"], rows)
    fee, age = generator.lognormal(3.2, 0.4, rows).round(), generator.integers(18, 80, rows)
    hazard = (fee / 25) ** 1.2 * np.where(plan == "yearly", 0.45, 1.0)
    stay = np.ceil(28 * generator.exponential(1 / hazard) ** np.where(channel == "web", 1.5, 0.6))
    followed = generator.integers(1, 49, rows)
    outcomes = {"months": np.minimum(stay, followed), "cancelled": np.where(stay <= followed, "yes", "no")}
    return pd.DataFrame({"plan": plan, "channel": channel, "fee": fee, "age": age} | outcomes)


def parabola(rows: int) -> pd.DataFrame:
    generator = np.random.default_rng(0)
    x = generator.uniform(-2, 2, rows)
    return pd.DataFrame({"x": x, "y": 1.2 + 0.8 * x - 0.45 * x**2 + generator.normal(size=rows)}).round(4)


def write(root: Path) -> None:
    tables = {"regression": diabetes(), "classification": vote(), "counts": visits(), "time-series": sea_temperature()}
    tables |= {"claims": claims(), "classes": journeys(), "repeated-measures": recovery(), "survival": subscribers()}
    tables |= {f"polynomial-{rows}": parabola(rows) for rows in (30, 200)}
    for folder, table in tables.items():
        (root / folder).mkdir(exist_ok=True)
        table.to_csv(root / folder / "data.csv", index=False, float_format="%.8g", lineterminator="\n")


if __name__ == "__main__":
    write(Path(__file__).parent)
