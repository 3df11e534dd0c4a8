"""The record of a job as far as it got: the parts that a refusal and a choice share."""

from typing import Any, NoReturn

from prefect_parsimony.errors import Refused
from prefect_parsimony.record import Record
from prefect_parsimony.study import Facts
from prefect_parsimony.validation import checks


def record_of(facts: Facts, **parts: Any) -> Record:
    return Record(
        name=facts.spec.name,
        findings=checks.worst_first(facts.findings),
        checks=checks.states(facts.findings, facts.checked),
        rows=facts.rows,
        response=facts.response,
        data=facts.source,
        spec=facts.spec.for_record(),
        spec_fingerprint=facts.spec.fingerprint(),
        **parts,
    )


def refuse(facts: Facts, **parts: Any) -> NoReturn:
    raise Refused(record_of(facts, **checks.refusal(facts.findings), **parts))
