"""The charts with one row per candidate, term, fold or run. Each is None where the record has nothing for it."""

from prefect_parsimony.reports.charts import model, production
from prefect_parsimony.reports.charts.choice import ChoiceCharts
from prefect_parsimony.reports.charts.geometry import Chart
from prefect_parsimony.reports.names import ShortNames
from prefect_parsimony.reports.outline import Outline
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.record import Record


def draw(record: Record, outline: Outline, t: Wording, short: ShortNames) -> dict[str, Chart | None]:
    choice = ChoiceCharts(record, outline, t, short)
    return {
        "leaders": choice.leaders(),
        "folds": choice.folds(),
        "weights": choice.weights(),
        "importance": choice.importance(),
        "estimates": choice.estimates(),
        "gaps": choice.gaps(),
        "stable_models": choice.stable_models(),
        "stable_terms": choice.stable_terms(),
        "coefficients": model.coefficients(record, outline, t),
        "in_force": model.in_force(record, t),
        "intervals": model.intervals(record, t),
        "drivers": model.drivers(record, t),
        "bands": model.bands(outline, t),
        "drift": production.drift(record, t),
        "history": production.history(record, outline, t),
    }
