"""What a run is compared with: the model in force, and the records before it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from prefect_parsimony.production.models.document import Expectation
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.storage.files import DECISION, digest, digests
from prefect_parsimony.production.storage.packing import Packed
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.production import PastRun

GIVEAWAY = "held.giveaway"


@dataclass(frozen=True, eq=False)
class Previous:
    record: Record
    """Of the last run that selected a model."""
    model: StoredModel
    """The model in force."""
    history: Sequence[PastRun] = ()
    source: Record | None = None
    """Of the run whose folder the model in force came from, where that is known."""
    restored: bool = False
    """A rollback put the model in force, and nothing has been approved since."""

    @property
    def accepted(self) -> list[str]:
        """The columns that seem to give the answer away, and in spite of which a person approved a model."""
        if (incumbent := (self.source or self.record).incumbent) is None:
            return []
        overridden = incumbent.holds if self.model.version == incumbent.pending_version else []
        return [*incumbent.accepted, *(str(hold.facts["column"]) for hold in overridden if hold.key == GIVEAWAY)]

    @property
    def expected(self) -> Expectation | None:
        """A model of format 1 does not hold its expected loss, so there it comes from a record."""
        record = self.source or self.record
        if self.model.document.expected or not record.cv:
            return self.model.document.expected
        if record.incumbent and record.incumbent.carries_over:
            new = record.incumbent.new_rows
            if new and new.expected is not None and new.measure:
                return Expectation(mean=new.expected, se=new.expected_se or 0.0, loss=new.measure)
            return None
        own = next((each.cv for each in record.candidates if each.identity == self.model.identity), None)
        score = record.estimate or own or record.candidate(str(record.chosen)).cv
        return Expectation(mean=score.mean, se=score.se, loss=record.cv.loss) if score else None


@dataclass(frozen=True, eq=False)
class PackedPrevious:
    """A `Previous` as files, so that thousands can wait for their batches and travel to workers."""

    in_force: Packed
    """The model under serving/, and the record of the folder that it came from."""
    last: Packed | None
    """The record of the last run that selected a model, if that is another."""
    version: str
    restored: bool
    outcomes: Sequence[PastRun]
    are_all: bool
    """Whether `outcomes` are those of all runs. If not, the last record has those before."""

    @property
    def fingerprint(self) -> str:
        files = [digests(each) for each in (self.in_force, self.last) if each]
        return digest(repr((files, self.version, self.restored, self.outcomes)).encode())

    def unpacked(self) -> Previous:
        source = Record.model_validate_json(self.in_force[DECISION])
        record = Record.model_validate_json(self.last[DECISION]) if self.last else source
        earlier = record.incumbent.history if record.incumbent and not self.are_all else []
        model = replace(StoredModel.from_files(self.in_force.within("serving")), version=self.version)
        return Previous(record, model, [*earlier, *self.outcomes], source, self.restored)
