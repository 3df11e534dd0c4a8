"""A refusal's record for a table, or a segment of one, whose work ended in an error."""

from prefect_parsimony.data.reading import Table
from prefect_parsimony.schema import checks
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Check, Finding
from prefect_parsimony.schema.record.data import Response, Rows
from prefect_parsimony.schema.spec import Spec


def refusal_for(spec: Spec, table: Table | None, cause: Finding) -> Record:
    return Record(
        status="refused",
        verdict="refused",
        summary=checks.refusal([cause]),
        name=spec.name,
        findings=[cause],
        checks=[Check(code=cause.code, state="broken")],
        rows=Rows(read=len(table.frame) if table else 0, used=0),
        response=Response(name=spec.response, kind="number"),
        data=table.source if table else None,
        spec=spec.for_record(),
        spec_fingerprint=spec.fingerprint(),
    )
