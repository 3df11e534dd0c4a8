"""The verdict on a choice, for a selection and for `compare` alike."""

from collections.abc import Iterable

from prefect_parsimony.schema.messages import statement
from prefect_parsimony.schema.record.basics import Finding, Statement
from prefect_parsimony.schema.record.choice import Verdict


def verdict_on(
    name: str, scored: int, rivals: int, findings: Iterable[Finding], benchmarks: int = 0, is_one_path: bool = False
) -> tuple[Verdict, Statement]:
    """With its sentence. `scored` counts the candidates that did not fail, of which `benchmarks` could not win."""
    found = {finding.key: finding for finding in findings}
    if leaks := [each.facts["column"] for each in found.values() if each.code == "response-leak"]:
        return "too_good", statement("verdict.too_good", name=name, column=leaks[0])
    if "no-better-than-constant.chosen" in found:
        return "no_better_than_constant", statement("verdict.no_better_than_constant", name=name)
    if "no-better-than-constant" in found:
        return "no_better_than_constant", statement("verdict.not_shown_better", name=name)
    if scored - benchmarks == 1:
        key = "verdict.only_allowed" if benchmarks else "verdict.only_candidate"
        return "only_candidate", statement(key, name=name)
    if rivals:
        return "not_separable", statement("verdict.not_separable", name=name, rivals=rivals)
    if is_one_path:
        return "only_candidate", statement("verdict.only_path", name=name)
    if any(each.code == "optimistic-folds" for each in found.values()):
        return "clear_lead", statement("verdict.easy_folds", name=name)
    if unstable := found.get("unstable-choice.columns"):
        return "clear_lead", statement("verdict.unsteady", name=name, columns=unstable.facts["columns"])
    return "clear_lead", statement("verdict.clear_lead", name=name)
