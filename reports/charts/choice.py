"""The charts of the choice: the candidates, the folds, and how far the choice can be trusted."""

import math
from dataclasses import dataclass

from prefect_parsimony.reports.charts.geometry import Chart, Panel, PanelCell, Row, Scale, Value, dots, shares, spread
from prefect_parsimony.reports.digits import clip, fixed, is_noise, score
from prefect_parsimony.reports.names import ShortNames
from prefect_parsimony.reports.outline import Outline
from prefect_parsimony.reports.standing import Standings
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Score
from prefect_parsimony.schema.record.choice import Candidate

MODELS = 8
TERMS = 25
FOLDS = 12


@dataclass(frozen=True)
class ChoiceCharts:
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
            cells.append(PanelCell(sizes, [scale.stretch("train", *train), scale.stretch("test", *test)]))
        return Chart(rows, [Panel(self.t("axis.folds"), cells)], max(cv.folds - len(rows), 0))

    def weights(self) -> Chart | None:
        ranked = [entry for entry in self.outline.listed if entry.weight is not None and self.outline.weighs]
        if len(ranked) < 2:
            return None
        weighty = sorted(ranked, key=lambda entry: -max(entry.weight or 0, entry.bic_weight or 0))
        names = {entry.name for entry in weighty[:MODELS]} | {self.record.chosen}
        shown = [entry for entry in ranked if entry.name in names]
        akaike = shares(self.t("axis.weight"), [entry.weight for entry in shown])
        bic = shares(self.t("axis.bic_weight"), [entry.bic_weight for entry in shown])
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
        values = [spread(shown, score(shown, estimate.se if estimate else None)) for shown in present.values()]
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
        values = [spread(gap, score(gap) if gap.mean or gap.se else self.t("trust.best")) for gap in behind]
        ceiling = max(5 * sizes[len(sizes) // 2], own)
        return Chart(rows, [dots(self.t("axis.gap"), values, line=0, ceiling=ceiling)])

    def stable_models(self) -> Chart | None:
        stability, chosen = self.record.stability, self.record.chosen
        if not stability or not chosen:
            return None
        chosen_in = {chosen: stability.chosen_share} | stability.models
        return self._ranking(self.t("axis.chosen_in"), chosen_in, MODELS, chosen)

    def stable_terms(self) -> Chart | None:
        terms = self.record.stability.terms if self.record.stability else {}
        if not (self.record.search and "subsets" in self.record.search.kinds):
            # Terms that never won are then mostly a grid's variants.
            terms = {term: held for term, held in terms.items() if held}
            if sum(terms.values()) < 1.001 or min(terms.values()) == 1:  # it would repeat the models' chart
                return None
        return self._ranking(self.t("axis.chosen_in"), terms, TERMS)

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

    def _ranking(self, title: str, values: dict[str, float], most: int, chosen: str | None = None) -> Chart | None:
        if not values:
            return None
        order = sorted(values, key=lambda name: -values[name])
        shown = [name for position, name in enumerate(order) if position < most or name == chosen]
        rows = [
            Row(clip(name, 120), self.t("chosen"), "chosen") if name == chosen else Row(self.short(name, 120))
            for name in shown
        ]
        return Chart(rows, [shares(title, [values[name] for name in shown])], len(order) - len(shown))

    def _loss(self) -> str:
        name = self.t.name("loss", self.record.cv.loss) if self.record.cv else ""
        return name[:1].upper() + name[1:]


def _standing(standing: Standings, loss: Score) -> Value:
    low, at, high = (standing.position(loss.mean + side * loss.se) for side in (-1, 0, 1))
    return Value(at, standing.text(loss.mean), low, high)


def _delta(delta: float) -> str:
    return fixed(delta, 2 if delta < 10 else 1 if delta < 1000 else 0)


def _gap(entry: Candidate) -> float:
    return entry.gap.mean if entry.gap else 0
