"""The validate stage: from a spec and a table to a study, or to a refusal that names every violation."""

from typing import Any

from prefect_parsimony.data.formulas.terms import Block
from prefect_parsimony.data.reading.table import Table
from prefect_parsimony.data.targets.coding import code_target
from prefect_parsimony.engines.search import settled
from prefect_parsimony.evaluation.resampling.splitting import choose_scheme, make_folds
from prefect_parsimony.schema import checks
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record.data import LostRows, Rows
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.schema.spec.checks import Checks
from prefect_parsimony.selection.study import Preamble, Study
from prefect_parsimony.selection.validation import cautions, contract, follow_up, incomplete, inspection, series
from prefect_parsimony.selection.validation.directions import with_directions
from prefect_parsimony.selection.validation.entries import Entry, check_width, demands_of, gather, resolve
from prefect_parsimony.selection.validation.outcome import refuse
from prefect_parsimony.selection.validation.overlapping_gaps import without_separating_marks
from prefect_parsimony.selection.validation.plan import FEWEST_ROWS, check_costs, choose_loss, set_aside, to_choose_on
from prefect_parsimony.selection.validation.rows import AllRows
from prefect_parsimony.selection.validation.series_rows import in_time
from prefect_parsimony.selection.validation.structure import inspect_structure
from prefect_parsimony.selection.validation.ties import copied_rows, with_ties
from prefect_parsimony.selection.work.cost import check_size


def validate(spec: Spec, table: Table, schema: Any = None, *, is_number: bool = False) -> Study:
    """Raises `Refused` for a broken red line, and `SpecError` where the spec does not suit the data."""
    frame, timeline, set_aside_rows, checked_in_time = in_time(spec, table)
    coded = code_target(spec, frame, demands_of(spec), is_number)
    entries = resolve(spec, table, coded.target, timeline)
    findings = [
        *inspection.inspect_candidates(spec, table, entries),
        *inspection.inspect_columns(spec, table, entries),
        *contract.breaches(table, spec.data, schema),
        *set_aside_rows,
        *follow_up.varying_predictors(spec, table, coded),
        *([coded.refusal] if coded.refusal else []),
    ]
    declared = {
        **dict.fromkeys(("encoding-guessed", "ragged-rows"), "separator" in table.source.how),
        "rows-skipped": "header_row" in table.source.how,
        "files-differ": "files" in table.source.how,
        "date-serial": spec.data.time,
        "duplicate-id": spec.data.id,
        "follow-up": spec.status,
        "negative-size": spec.exposure or spec.trials or spec.weights,
        "data-contract": spec.data.checks != Checks() or schema is not None,
    }
    checked = {
        "unusable-data",
        *checks.FORMULA_CHECKS,
        *checks.COLUMN_CHECKS,
        *checked_in_time,
        *(code for code, given in declared.items() if given),
    }

    def so_far(rows: Rows) -> Preamble:
        rows = rows.model_copy(update={"skipped": table.skipped})
        return Preamble(spec, table.source, rows, coded.target.described(), tuple(findings), frozenset(checked))

    if coded.values is None or any(name not in frame for key, name in spec.roles.items() if key != "data.id"):
        refuse(so_far(Rows(read=len(frame), used=0)))

    blocks = _readable_blocks(entries, table)
    factors = (factor for block in blocks for factor in block.term.factors)
    everything = AllRows.of(spec, frame, coded.target, coded.values, factors, timeline, coded.status)
    lost, complete = everything.account(), everything.complete()
    findings += inspection.inspect_lost_rows(spec, lost, len(frame))
    findings += incomplete.compare_lost_rows(spec, everything, complete)
    checked |= {"same-rows", "lost-rows-differ"}
    if timeline and complete.context:
        series.require_even_steps(str(spec.data.time), timeline)
    if timeline and (complete.context or any(column.lag for column in complete.columns)):
        findings += inspection.inspect_times(spec, table, timeline)
        checked.add("duplicate-time")
    if len(complete) < FEWEST_ROWS:
        findings += [finding("refusal", "too-few-rows.table", rows=len(complete)), finding("refusal", "no-candidate")]
    else:
        findings += inspection.inspect_predictors(spec, blocks, complete)
        findings += coded.target.inspect(complete)
    if any(found.level == "refusal" for found in findings):
        refuse(so_far(Rows(read=len(frame), used=len(complete), lost=lost)))

    check_width(entries, complete)
    check_costs(spec, complete)
    complete = with_ties(spec, table, complete)
    sample, holdout = set_aside(spec, complete)
    held_out, usable = len(holdout) if holdout else 0, len(sample)
    if between := len(complete) - usable - held_out:
        lost.append(LostRows(column=str(spec.data.time), cause="holdout_gap", count=between, first=between))
    sample = to_choose_on(spec, sample)
    entries = without_separating_marks(entries, sample)
    loss = choose_loss(spec, entries, sample)
    folds = make_folds(choose_scheme(spec.cv, spec.goal, sample), spec.cv, sample)
    sample = series.with_tested_steps(sample, folds)
    findings += follow_up.inspect_times(spec, sample, folds, holdout)
    findings += cautions.cautions(entries, blocks, sample, folds)
    structure = inspect_structure(spec, table, entries, sample, folds)
    findings += [*structure.giveaways, *copied_rows(complete)]
    checked.update(cautions.CHECKS, ["copied-rows"])
    if timeline and sample.context:
        findings += series.inspect_series(spec, sample, folds, loss, int(timeline.replaced.sum()))
        checked.update(series.CHECKS)
    if spec.data.incomplete == "fill" or spec.data.rare_labels:
        findings += incomplete.what_is_filled(
            tuple(b for b in _readable_blocks(entries, table) if not b.grouping), complete
        )
        checked.add("filled")
    rows = Rows(read=len(frame), used=len(sample), held_out=held_out, spare=usable - len(sample), lost=lost)
    known = vars(so_far(rows))
    known["response"] = coded.target.described(sample)
    searches = gather(with_directions(spec, table, coded.target, entries))
    free_searches = gather(entries) if spec.monotone else ()
    study = Study(
        **known,
        sample=settled(searches, sample),
        holdout=holdout,
        complete=complete,
        folds=folds,
        loss=loss,
        searches=searches,
        free_searches=free_searches,
        timeline=timeline,
        frame=frame,
        suggestions=structure.suggestions,
    )
    check_size(study)
    return study


def _readable_blocks(entries: list[Entry], table: Table) -> tuple[Block, ...]:
    """Terms with an absent column are refused already; the others can still show further violations."""
    blocks = dict.fromkeys(block for entry in entries for block in entry.model.all_blocks)
    return tuple(block for block in blocks if all(column.name in table.frame for column in block.term.columns))
