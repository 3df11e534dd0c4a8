"""The charts with one row per candidate, term, column or run. Each is None where the record has nothing for it."""

from prefect_parsimony.reports.charts import choice, model, production
from prefect_parsimony.reports.charts.geometry import Chart
from prefect_parsimony.reports.names import ShortNames
from prefect_parsimony.reports.outline import Outline
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.record import Record


def draw(record: Record, outline: Outline, t: Wording, label: ShortNames) -> dict[str, Chart | None]:
    return {
        "leaders": choice.leaders(record, outline, t, label),
        "coefficients": model.coefficients(record, t),
        "in_force": model.in_force(record, t),
        "drivers": model.drivers(record, t),
        "bands": model.bands(outline, t),
        "drift": production.drift(record, t),
        "history": production.history(record, outline, t, label),
    }
