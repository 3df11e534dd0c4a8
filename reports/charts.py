"""The charts with one row per candidate, term, fold or run. Each is None where the record has nothing for it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from prefect_parsimony.reports.digits import (
    ABSENT,
    amount,
    change,
    clip,
    fixed,
    is_noise,
    number,
    p_value,
    ratio,
    score,
    share,
)
from prefect_parsimony.reports.names import ShortNames, driver_name
from prefect_parsimony.reports.outline import Outline
from prefect_parsimony.reports.row_charts import Cell, Chart, Panel, Row, Scale, Value, bars, dots
from prefect_parsimony.reports.standing import Standing
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Score
from prefect_parsimony.schema.record.choice import Candidate
from prefect_parsimony.schema.record.explanation import Ratios
from prefect_parsimony.schema.record.production import PastRun
from prefect_parsimony.schema.record.trust import LEVEL, Coefficient, Interval

MODELS = 8
TERMS = 25
DRIVERS = 15
COEFFICIENTS = 40
FOLDS = 12
RUNS = 12


def draw(record: Record, outline: Outline, t: Wording, short: ShortNames) -> dict[str, Chart | None]:
    return {name: chart(_Charts(record, outline, t, short)) for name, chart in _CHARTS.items()}


@dataclass(frozen=True)
class _Charts:
    record: Record
    outline: Outline
    t: Wording
    short: ShortNames

    def leaders(self) -> Chart | None:
        steps, cv, leaders, chosen = self.record.steps, self.record.cv, self.outline.leaders, self.outline.chosen
        if not steps or not chosen:
            return None
        rows = [self._row(entry, self._size(entry), 56) for entry in leaders]
        constant = [cv.constant] if cv and cv.constant and steps.one_se else []
        rows += [Row(self.t("series.constant"), kind="yardstick") for _ in constant]
        panels = []
        if steps.delta and self.outline.shows_criterion:
            deltas = [None if entry.delta is None else Value(entry.delta, _delta(entry.delta)) for entry in leaders]
            title = self.t("axis.delta", criterion=self.outline.criterion)
            ceiling = max(6 * steps.delta.cutoff, chosen.delta or 0)
            panels.append(dots(title, deltas + [None] * len(constant), band=steps.delta.cutoff, ceiling=ceiling))
        if standing := self.outline.standing:
            step, scores = standing.step, [entry.cv for entry in leaders] + constant
            losses = [_standing(standing, loss) if loss else None for loss in scores]
            ceiling = max(step.loss + 6 * step.se, chosen.cv.mean if chosen.cv else -math.inf)
            band, ceiling = standing.position(step.limit), standing.position(ceiling)
            panels.append(dots(self.t(f"axis.{standing.axis}"), losses, band=band, ceiling=ceiling))
        return Chart(rows, panels) if panels else None

    def folds(self) -> Chart | None:
        cv = self.record.cv
        if not cv or not any(fold.test_times or fold.test_groups for fold in cv.layout):
            return None
        rows, cells = [], []
        times = max((fold.test_times[1] + 1 for fold in cv.layout if fold.test_times), default=0)
        for position, fold in enumerate(cv.layout[:FOLDS], 1):
            if fold.train_times and fold.test_times:
                scale, note = Scale(0, times), " – ".join(dict.fromkeys(map(clip, (fold.test_from, fold.test_to))))
                train, test = ((first, last + 1) for first, last in (fold.train_times, fold.test_times))
            else:
                scale = Scale(0, fold.train_rows + fold.test_rows)
                note = self.t("data.test_groups", count=fold.test_groups or 0)
                before = sum(earlier.test_rows for earlier in cv.layout[: position - 1])
                train, test = (0, fold.train_rows + fold.test_rows), (before, before + fold.test_rows)
            rows.append(Row(self.t("data.fold", number=position), note))
            sizes = f"{fold.train_rows:,} / {fold.test_rows:,}"
            cells.append(Cell(sizes, [scale.stretch("train", *train), scale.stretch("test", *test)]))
        return Chart(rows, [Panel(self.t("axis.folds"), cells)], max(cv.folds - len(rows), 0))

    def weights(self) -> Chart | None:
        ranked = [entry for entry in self.outline.listed if entry.weight is not None and self.outline.weighs]
        if len(ranked) < 2:
            return None
        weighty = sorted(ranked, key=lambda entry: -max(entry.weight or 0, entry.bic_weight or 0))
        names = {entry.name for entry in weighty[:MODELS]} | {self.record.chosen}
        shown = [entry for entry in ranked if entry.name in names]
        akaike = _shares(self.t("axis.weight"), [entry.weight for entry in shown])
        bic = _shares(self.t("axis.bic_weight"), [entry.bic_weight for entry in shown])
        return Chart([self._row(entry) for entry in shown], [akaike, bic])

    def importance(self) -> Chart | None:
        known = {term: share for term, share in self.record.importance.items() if share is not None}
        return self._ranking(self.t("axis.importance"), known, TERMS)

    def estimates(self) -> Chart | None:
        record, chosen = self.record, self.outline.chosen
        estimate, holdout = record.estimate, record.holdout
        if not chosen or not (estimate or holdout):
            return None
        scores = {"own": chosen.cv, "nested": estimate, "averaged": record.averaging and record.averaging.estimate}
        if holdout and holdout.loss is not None and holdout.se is not None:
            scores["holdout"] = Score(mean=holdout.loss, se=holdout.se)
        ceiling = max((shown.mean + 12 * shown.se for shown in scores.values() if shown), default=math.inf)
        yardsticks = {"last_value": estimate.last_value, "constant": estimate.constant} if estimate else {}
        present = {name: shown for name, shown in (scores | yardsticks).items() if shown}
        kinds = {"nested": "chosen"} | dict.fromkeys(yardsticks, "yardstick")
        rows = [Row(self.t(f"series.{name}"), kind=kinds.get(name, "")) for name in present]
        values = [_spread(shown, score(shown, estimate.se if estimate else None)) for shown in present.values()]
        return Chart(rows, [dots(self._loss(), values, ceiling=ceiling)])

    def gaps(self) -> Chart | None:
        confidence = self.record.confidence_set
        every = (
            entry for entry in self.outline.scored if "penalty" not in entry.params or entry in self.outline.listed
        )
        gaps = {entry.name: entry.gap for entry in every if entry.gap}
        if len(gaps) < 2:
            return None
        names = {*sorted(gaps, key=lambda name: gaps[name].mean)[:MODELS], self.record.chosen}
        shown = sorted((entry for entry in self.outline.scored if entry.name in names & set(gaps)), key=_gap)
        rows = []
        for entry in shown:
            tested = confidence is not None and entry.name in confidence.p_values
            state = "trust.in_set" if confidence and entry.name in confidence.members else "trust.out_of_set"
            rows.append(self._row(entry, self.t(state) if tested else ""))
        sizes = sorted(abs(gaps[entry.name].mean) + gaps[entry.name].se for entry in shown)
        own = _gap(self.outline.chosen) if self.outline.chosen else 0
        behind = [gaps[entry.name] for entry in shown]
        loss = self.outline.cv_leader.cv.mean if self.outline.cv_leader and self.outline.cv_leader.cv else 0
        behind = [Score(mean=0, se=0) if is_noise(gap, loss) else gap for gap in behind]
        values = [_spread(gap, score(gap) if gap.mean or gap.se else self.t("trust.best")) for gap in behind]
        ceiling = max(5 * sizes[len(sizes) // 2], own)
        return Chart(rows, [dots(self.t("axis.gap"), values, line=0, ceiling=ceiling)])

    def stable_models(self) -> Chart | None:
        stability, chosen = self.record.stability, self.record.chosen
        if not stability or not chosen:
            return None
        shares = {chosen: stability.chosen_share} | stability.models
        return self._ranking(self.t("axis.chosen_in"), shares, MODELS, chosen)

    def stable_terms(self) -> Chart | None:
        terms = self.record.stability.terms if self.record.stability else {}
        if not (self.record.search and "subsets" in self.record.search.kinds):
            # Terms that never won are then mostly a grid's variants.
            terms = {term: held for term, held in terms.items() if held}
            if sum(terms.values()) < 1.001 or min(terms.values()) == 1:  # it would repeat the models' chart
                return None
        return self._ranking(self.t("axis.chosen_in"), terms, TERMS)

    def coefficients(self) -> Chart | None:
        every = self.record.model.coefficients if self.record.model else []
        if not every:
            return None
        largest = sorted(every, key=lambda entry: -_size(entry))[:COEFFICIENTS]
        shown = [entry for entry in every if entry in largest]
        panels = [Panel(self.t("axis.estimate"), [Cell(number(entry.estimate)) for entry in shown])]
        if ratios := self._ratios():
            texts = [_ratio(ratios, ratios.values.get(entry.term)) for entry in shown]
            panels.append(_column(self.t(f"ratio.{ratios.kind}.title"), texts))
        if averaged := {entry.term: entry for entry in self.outline.averaged}:
            panels.append(_column(self.t("axis.averaged"), [_averaged(averaged.get(entry.term)) for entry in shown]))
        sizes = [Value(c.standardised, number(c.standardised, digits=3)) if c.standardised else None for c in shown]
        if any(sizes):
            panels.append(bars(self.t("axis.standardised"), sizes, line=0))
        return Chart([Row(clip(entry.term, 120)) for entry in shown], panels, len(every) - len(shown))

    def in_force(self) -> Chart | None:
        every = list(((self.record.incumbent and self.record.incumbent.coefficients) or {}).items())
        if not every:
            return None
        shown = every[:COEFFICIENTS]
        panel = _column(self.t("axis.estimate"), [number(estimate) for _, estimate in shown])
        return Chart([Row(clip(term, 120)) for term, _ in shown], [panel], len(every) - len(shown))

    def intervals(self) -> Chart | None:
        holdout, plain = self.record.holdout, self.record.explanation and self.record.explanation.intervals
        every = plain.coefficients if plain else holdout.coefficients if holdout else []
        if not every:
            return None
        shown, level = every[:COEFFICIENTS], share(holdout.level if holdout and not plain else LEVEL)
        columns = {
            self.t("axis.estimate" if plain else "axis.holdout_estimate"): [
                number(entry.estimate, entry.se) for entry in shown
            ],
            self.t("axis.low", level=level): [number(entry.low, entry.se) for entry in shown],
            self.t("axis.high", level=level): [number(entry.high, entry.se) for entry in shown],
            self.t("axis.p_value"): [p_value(entry.p_value) for entry in shown],
        }
        if ratios := self._ratios():
            columns[self.t(f"ratio.{ratios.kind}.range")] = [_ratio_range(ratios, entry) for entry in shown]
        panels = [_column(title, texts) for title, texts in columns.items()]
        return Chart([Row(clip(entry.term, 120)) for entry in shown], panels, len(every) - len(shown))

    def drivers(self) -> Chart | None:
        drivers = self.record.explanation and self.record.explanation.drivers
        if not drivers or len(drivers.columns) < 2:
            return None
        shown = drivers.columns[:DRIVERS]
        rises = _column(self.t("axis.rise"), [amount(entry.rise) for entry in shown])
        shares = _shares(self.t("axis.driver_share"), [entry.share for entry in shown])
        rows = [Row(driver_name(entry, self.t)) for entry in shown]
        return Chart(rows, [rises, shares], len(drivers.columns) - len(shown))

    def bands(self) -> Chart | None:
        accuracy = self.outline.accuracy
        if not accuracy or not accuracy.total or len(accuracy.bands) < 2:
            return None
        shown = [*reversed(accuracy.bands), accuracy.total]
        notes = {0: self.t("accuracy.highest"), len(accuracy.bands) - 1: self.t("accuracy.lowest")}
        rows = [Row(str(place + 1), notes.get(place, "")) for place in range(len(accuracy.bands))]
        decimals = 0 if accuracy.total.expected > 5_000 else 1 if accuracy.total.expected > 5 else 4
        columns = {
            "rows": [fixed(band.rows) for band in shown],
            "actual": [fixed(band.actual, decimals if band.actual % 1 else 0) for band in shown],
            "expected": [fixed(band.expected, decimals) for band in shown],
            "actual_expected": [fixed(band.actual / band.expected if band.expected > 0 else None, 2) for band in shown],
        }
        lifts = bars(self.t("axis.lift"), [Value(band.lift, fixed(band.lift, 2)) for band in shown], line=1)
        panels = [*(_column(self.t(f"axis.{name}"), texts) for name, texts in columns.items()), lifts]
        return Chart([*rows, Row(self.t("accuracy.all"), kind="yardstick")], panels)

    def drift(self) -> Chart | None:
        every = self.record.incumbent.drift if self.record.incumbent else []
        if not every:
            return None
        shown = sorted(every, key=lambda entry: (not entry.drifted, -entry.index))[:TERMS]
        rows = [
            Row(clip(entry.column, 120), self.t("production.drifted"), "flagged")
            if entry.drifted
            else Row(clip(entry.column, 120))
            for entry in shown
        ]
        panel = bars(self.t("axis.drift"), [Value(entry.index, fixed(entry.index, 3)) for entry in shown], line=0)
        return Chart(rows, [panel], len(every) - len(shown))

    def history(self) -> Chart | None:
        record, incumbent, chosen = self.record, self.record.incumbent, self.outline.chosen
        if not incumbent or not incumbent.history:
            return None
        now = PastRun(
            run=record.run.id,
            started=record.run.started,
            status=record.status,
            rows=record.rows.used,
            chosen=record.chosen,
            serving=incumbent.serving,
            action=incumbent.action,
            loss=record.cv and record.cv.loss,
            cv=chosen and chosen.cv,
        )
        runs = [*incumbent.history[-RUNS:], now]
        rows = [
            Row(f"{run.started:%Y-%m-%d %H:%M}", self._outcome(run), "chosen" if run is now else "") for run in runs
        ]
        like = now.cv.se if now.cv else None
        losses = [_spread(run.cv, score(run.cv, like)) if run.cv and run.loss == now.loss else None for run in runs]
        sizes = Panel(self.t("axis.rows"), [Cell(fixed(run.rows)) for run in runs])
        return Chart(rows, [sizes, dots(self.t("axis.cv"), losses)], len(incumbent.history) + 1 - len(runs))

    def _ratios(self) -> Ratios | None:
        return self.record.explanation.ratios if self.record.explanation else None

    def _size(self, entry: Candidate) -> str:
        if entry.k is None:
            return ""
        size = f"k\u00a0=\u00a0{round(entry.k, 1)}"
        return f"{self.t('names.no_predictors')} · {size}" if entry.formula.endswith("~ 1") else size

    def _row(self, entry: Candidate, note: str = "", width: int = 120) -> Row:
        if entry.name != self.record.chosen:
            notes = note, self.t("names.benchmark") if entry.role else ""
            return Row(self.short(entry.name, width), " · ".join(filter(None, notes)))
        return Row(clip(entry.name, width), " · ".join(filter(None, (note, self.t("chosen")))), "chosen")

    def _ranking(self, title: str, shares: dict[str, float], most: int, chosen: str | None = None) -> Chart | None:
        if not shares:
            return None
        order = sorted(shares, key=lambda name: -shares[name])
        shown = [name for position, name in enumerate(order) if position < most or name == chosen]
        rows = [
            Row(clip(name, 120), self.t("chosen"), "chosen") if name == chosen else Row(self.short(name, 120))
            for name in shown
        ]
        return Chart(rows, [_shares(title, [shares[name] for name in shown])], len(order) - len(shown))

    def _loss(self) -> str:
        name = self.t.name("loss", self.record.cv.loss) if self.record.cv else ""
        return name[:1].upper() + name[1:]

    def _outcome(self, run: PastRun) -> str:
        if run.status == "refused":
            return self.t("production.run.refused")
        serving, chosen = clip(run.serving or run.chosen, 60), clip(run.chosen, 60)
        action = "overruled" if run.action == "keep" and run.chosen != run.serving else run.action or "first"
        return self.t(f"production.run.{action}", serving=serving, chosen=chosen)


_CHARTS = {name: chart for name, chart in vars(_Charts).items() if not name.startswith("_")}


def _spread(value: Score, text: str) -> Value:
    return Value(value.mean, text, value.mean - value.se, value.mean + value.se)


def _standing(standing: Standing, loss: Score) -> Value:
    low, at, high = (standing.position(loss.mean + side * loss.se) for side in (-1, 0, 1))
    return Value(at, standing.text(loss.mean), low, high)


def _shares(title: str, values: Sequence[float | None]) -> Panel:
    return bars(title, [None if value is None else Value(value, share(value)) for value in values], full=1)


def _column(title: str, texts: Sequence[str]) -> Panel:
    return Panel(title, [Cell(text) for text in texts])


def _ratio(ratios: Ratios, value: float | None) -> str:
    return change(value) if ratios.kind == "percent" else ratio(value)


def _ratio_range(ratios: Ratios, interval: Interval) -> str:
    if interval.term not in ratios.values or max(abs(interval.low), abs(interval.high)) > 700:
        return ABSENT
    return f"{_ratio(ratios, math.exp(interval.low))} … {_ratio(ratios, math.exp(interval.high))}"


def _averaged(entry: Coefficient | None) -> str:
    if entry is None or not entry.se:
        return number(entry.estimate if entry else None)
    return score(Score(mean=entry.estimate, se=entry.se))


def _delta(delta: float) -> str:
    return fixed(delta, 2 if delta < 10 else 1 if delta < 1000 else 0)


def _gap(entry: Candidate) -> float:
    return entry.gap.mean if entry.gap else 0


def _size(entry: Coefficient) -> float:
    return math.inf if entry.standardised is None else abs(entry.standardised)
