"""How often monitoring flags a healthy model in a year of daily looks, and how soon it catches a loss 20% higher.

    python benchmarks/monitoring.py [--years 60] [--daily 20] [SETTING ...]

Each year has a training table of its own, so the promise errs as a report's does: it is the loss in ten folds. The
outcomes come up to four weeks late, in any order. The model that gets worse does so on day 0, or on day 180.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special
from settings import print_table

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Event, Number
from prefect_parsimony.evaluation import measures
from prefect_parsimony.evaluation.losses.registry import loss_named
from prefect_parsimony.evaluation.losses.summary import score_of
from prefect_parsimony.evaluation.tested import Tested
from prefect_parsimony.production.monitoring.performance import Outcomes, VersionPerformance
from prefect_parsimony.production.monitoring.promise import Promise
from prefect_parsimony.schema.record.explanation import Accuracy, Misfit

DAYS, LATEST, WORSE, LEVEL, FOLDS = 365, 28, 1.2, 0.95, 10


@dataclass(frozen=True)
class Numbers:
    """A line with these errors, which then grow."""

    errors: Callable
    target, loss = Number("y"), "squared_error"

    def draw(self, generator, is_worse):
        x = generator.normal(size=len(is_worse))
        return x, x + self.errors(generator, len(x)) * np.where(is_worse, WORSE**0.5, 1)

    def fit(self, x, y):
        return np.poly1d(np.polyfit(x, y, 1))


@dataclass(frozen=True)
class Events:
    """A logistic curve, whose predictor then turns to noise in enough rows. The rate of events stays."""

    intercept: float
    target, loss = Event("y", "1"), "log_loss"

    def chance(self, x):
        return special.expit(self.intercept + 1.5 * x)

    def draw(self, generator, is_worse):
        p = self.chance(special.ndtri((np.arange(2000) + 0.5) / 2000))
        healthy, unrelated = (-np.mean(true * np.log(p) + (1 - true) * np.log1p(-p)) for true in (p, p.mean()))
        x, other = generator.normal(size=(2, len(is_worse)))
        is_noise = is_worse & (generator.random(len(x)) < (WORSE - 1) * healthy / (unrelated - healthy))
        return x, (generator.random(len(x)) < self.chance(np.where(is_noise, other, x))).astype(float)

    def fit(self, x, y):
        design, beta = np.column_stack([np.ones(len(x)), x]), np.zeros(2)
        for _ in range(10):
            p = special.expit(design @ beta)
            beta += np.linalg.solve(design.T * (p * (1 - p)) @ design, design.T @ (y - p))
        return lambda new: special.expit(beta[0] + beta[1] * new)


def normal(generator, rows):
    return generator.normal(size=rows)


SETTINGS = {
    "number": (Numbers(normal), 5_000),
    "number, small table": (Numbers(normal), 600),
    "number, t errors with 3 df": (Numbers(lambda generator, rows: generator.standard_t(3, rows)), 600),
    "number, lognormal errors": (Numbers(lambda generator, rows: generator.lognormal(size=rows)), 600),
    "event, 1 in 3": (Events(-1), 5_000),
    "event, 1 in 40": (Events(-4.7), 20_000),
}


def promised(world, rows, generator):
    """A model, its promise, and the half-width of its intervals if it has any."""
    x, y = world.draw(generator, np.zeros(rows, dtype=bool))
    sample, fold, predicted = Sample(np.arange(rows), y, {}, world.target), np.arange(rows) % FOLDS, np.empty(rows)
    for each in range(FOLDS):
        predicted[fold == each] = world.fit(x[fold != each], y[fold != each])(x[fold == each])
    loss, sizes = loss_named(world.loss, sample), np.bincount(fold)
    score = score_of(np.bincount(fold, loss.rows(sample, predicted)) / sizes, sizes)
    tested = Tested(sample, predicted, np.full(rows, y.mean()), adds_up=True, sample=sample, folds=None, where=None)
    found = {"misfit": Misfit(mae=0, rmse=score.mean**0.5, r2=None, constant_mae=0, constant_rmse=0)}
    if not world.target.has_intervals:
        found = measures.measure(tested)
    accuracy = Accuracy(basis="own", rows=rows, **{"actual": y.mean(), "predicted": predicted.mean()} | found)
    width = np.quantile(np.abs(y - predicted), LEVEL, method="higher") if world.target.has_intervals else None
    return world.fit(x, y), Promise(loss, score, rows, accuracy), width


def first_alarm(world, rows, daily, seed, worse_from=DAYS):
    """The day of the first alarm, and the outcomes since `worse_from` that had come by then. None without one."""
    generator = np.random.default_rng(seed)
    model, promise, width = promised(world, rows, generator)
    day = np.arange(DAYS).repeat(daily)
    x, y = world.draw(generator, day >= worse_from)
    comes, predicted = day + generator.integers(0, LATEST + 1, len(day)), model(x)
    for today in range(DAYS):
        if len(known := np.flatnonzero(comes <= today)):
            sample = Sample(known, y[known], {}, world.target)
            missed = None if width is None else (np.abs(sample.y - predicted[known]) > width).astype(float)
            outcomes = Outcomes(sample, predicted[known], day[known], np.arange(len(known)), missed=missed)
            if any(each.is_worse for each in VersionPerformance(outcomes, promise, LEVEL).comparisons().values()):
                return today, int((day[known] >= worse_from).sum())
    return None


def caught(alarms, start):
    """The share caught, and the medians of all years, in which one without an alarm comes last."""
    alarms = [each for each in alarms if each is None or each[0] >= start]
    days, outcomes = np.median([each or (np.inf, np.inf) for each in alarms], axis=0)
    share = f"{np.mean([each is not None for each in alarms]):.0%}"
    return f"{share}; day {days - start:.0f}, {outcomes:,.0f} outcomes" if np.isfinite(days) else share


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("settings", nargs="*", metavar="SETTING", default=list(SETTINGS))
    parser.add_argument("--years", type=int, default=60, help="healthy ones; a quarter as many get worse")
    parser.add_argument("--daily", type=int, default=20, help="rows scored each day")
    arguments, table = parser.parse_args(), []
    for name in arguments.settings:
        world, rows = SETTINGS[name]

        def years(count, start, world=world, rows=rows):
            return [first_alarm(world, rows, arguments.daily, [start, year], start) for year in range(count)]

        false = sum(each is not None for each in years(arguments.years, DAYS))
        worse = {f"worse from day {start}": caught(years(arguments.years // 4, start), start) for start in (0, 180)}
        table.append({"setting": name, "training rows": rows, "false alarms": f"{false} of {arguments.years}"} | worse)
    print_table(pd.DataFrame(table).set_index("setting"), f"{arguments.daily} rows a day")


if __name__ == "__main__":
    main()
