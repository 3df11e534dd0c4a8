"""The values that a spec's fingerprint hashes, so that a new key leaves the fingerprints of stored runs as they are."""

from typing import Any

from pydantic import BaseModel

# Format 1 hashed these keys even at their defaults. The lists never grow.
_FORMAT_1 = {
    "Spec": (
        "name data response event exposure trials weights goal candidates cv rules assess holdout incumbent approval "
        "report"
    ),
    "CandidateSpec": (
        "name formula family link prior estimator params grid sample simplest_first search by keep max_terms exclusive"
    ),
    "Checks": "columns unique min_rows",
    "ColumnChecks": "type min max allowed unique complete",
    "CvSpec": "scheme folds repeats seed column test_size gap loss",
    "DataSpec": (
        "source id group time frequency categorical missing max_dropped checks sheet encoding separator header_row "
        "skip_rows decimal thousands date_format query connection_env connection_block"
    ),
    "IncumbentSpec": "criterion_margin se_margin",
    "RulesSpec": "delta small_sample_ratio decide_by",
}


def without_later_defaults(section: Any, values: Any) -> Any:
    """`values`, the plain form of `section`, without the keys added since format 1 that stand at their defaults."""
    if isinstance(section, BaseModel):
        fields, always = type(section).model_fields, _FORMAT_1.get(type(section).__name__, "").split()
        return {
            key: without_later_defaults(getattr(section, key), value)
            for key, value in values.items()
            if key in always
            or key not in fields
            or getattr(section, key) != fields[key].get_default(call_default_factory=True)
        }
    if isinstance(section, tuple):
        return [without_later_defaults(*pair) for pair in zip(section, values, strict=True)]
    if isinstance(section, dict):
        return {key: without_later_defaults(section[key], value) for key, value in values.items()}
    return values
