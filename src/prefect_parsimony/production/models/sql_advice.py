"""For a model without SQL, the best candidate of its record that has some."""

import re

from prefect_parsimony.engines.sklearn.sql import LINEAR_ESTIMATORS
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.choice import Candidate

_LAG = re.compile(r"(?<![\w.`])lags?\(")
_IN_PYTHON = "`parsimony score` writes this model's predictions to a database."


def alternative(record: Record | None, identity: str) -> str:
    candidates = {each.name: each for each in (record.candidates if record else ())}
    own = next((each for each in candidates.values() if each.identity == identity), None)

    def has_sql(candidate: Candidate) -> bool:
        if candidate.parts:
            return all(part in candidates and has_sql(candidates[part]) for part in candidate.parts)
        return candidate.identity != identity and _is_expressible(candidate)

    scored = [(each.compared.mean, each.name) for each in candidates.values() if each.compared and has_sql(each)]
    if not scored or not record or not record.cv:
        return f"No other candidate of its run has SQL. {_IN_PYTHON}"
    loss, name = min(scored)
    beside = f" against {own.compared.mean:.4g}" if own and own.compared else ""
    return (
        f"The best candidate that has SQL is {name}, with a cross-validated {record.cv.loss} of {loss:.4g}{beside}. "
        f"To choose it, give the better ones `role: benchmark` or take them out of the spec. Otherwise {_IN_PYTHON}"
    )


def _is_expressible(candidate: Candidate) -> bool:
    """A record does not hold the size of a forest, so none is promised."""
    return not _LAG.search(candidate.formula) and candidate.estimator in (None, "boosted trees", *LINEAR_ESTIMATORS)
