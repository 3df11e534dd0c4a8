"""The record of a job that is refused."""

from collections.abc import Sequence
from typing import NoReturn

from prefect_parsimony.schema import checks
from prefect_parsimony.schema.errors import Refused
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.choice import Candidate
from prefect_parsimony.selection.study import Preamble


def refuse(job: Preamble, candidates: Sequence[Candidate] = ()) -> NoReturn:
    record = Record(
        status="refused",
        name=job.spec.name,
        verdict="refused",
        summary=checks.refusal(job.findings),
        findings=checks.worst_first(job.findings),
        checks=checks.states(job.findings, job.checked),
        rows=job.rows,
        response=job.response,
        data=job.source,
        candidates=list(candidates),
        spec=job.spec.for_record(),
        spec_fingerprint=job.spec.fingerprint(),
    )
    raise Refused(record)
