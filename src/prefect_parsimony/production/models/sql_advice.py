"""For a model without SQL, the best candidate of its record that has some."""

import re
from collections.abc import Mapping

from prefect_parsimony.engines.sklearn.sql import LINEAR_ESTIMATORS
from prefect_parsimony.engines.sql import WritesSql
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.choice import Candidate
from prefect_parsimony.schema.spec.engine_keys import all_keys

_LAG = re.compile(r"(?<![\w.`])lags?\(")
_IN_PYTHON = "`parsimony score` writes this model's predictions to a database."


def alternative(record: Record | None, identity: str, tried: Mapping[str, bool]) -> str:
    """`tried` says by identity which of the model's parts have SQL. Of other trees, a record lacks the size."""
    candidates = {each.name: each for each in (record.candidates if record else ())}
    known = {**tried, identity: False}

    def has_sql(candidate: Candidate) -> bool:
        if candidate.identity in known:
            return known[candidate.identity]
        if candidate.parts:
            return all(part in candidates and has_sql(candidates[part]) for part in candidate.parts)
        return _is_expressible(candidate)

    ranked = sorted((each.compared.mean, each.name) for each in candidates.values() if each.compared)
    if not record or not record.cv or not (best := next((own for own in ranked if has_sql(candidates[own[1]])), None)):
        return f"No other candidate of its run is sure to have SQL. {_IN_PYTHON}"
    beside = "".join(f" against {loss:.4g}" for loss, name in ranked if candidates[name].identity == identity)
    better = (candidates[name] for _, name in ranked[: ranked.index(best)])
    untried = [each.name for each in better if each.identity not in known and each.params.get("trees") == "boosted"]
    loss, chosen = best
    return (
        f"The best candidate that has SQL is {chosen}, with a cross-validated {record.cv.loss} of {loss:.4g}{beside}."
        + "".join(f" {name} is better, and has SQL if its trees are few enough." for name in untried[:1])
        + f" To choose one, give the other candidates `role: benchmark` or take them out. Otherwise {_IN_PYTHON}"
    )


def _is_expressible(candidate: Candidate) -> bool:
    if _LAG.search(candidate.formula) or candidate.estimator not in (None, *LINEAR_ESTIMATORS):
        return False
    engines = [keys.engine() for keys in all_keys() if candidate.params.keys() & set(keys.known_keys())]
    return not engines or any(isinstance(engine, WritesSql) for engine in engines)
