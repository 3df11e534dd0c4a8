"""What `parsimony check` shows of the work ahead."""

from collections.abc import Sequence

from prefect_parsimony.cli.segments import show_causes
from prefect_parsimony.cli.terminal import show_findings, show_table
from prefect_parsimony.production.segments.selecting import failure, study_of
from prefect_parsimony.production.segments.splitting import Split, split
from prefect_parsimony.production.segments.summary import in_brief
from prefect_parsimony.reports import check_branding
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.record import Run
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.procedure import prepare, read
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.work.cost import Workload, roughly, workload


def show_workload(spec: Spec, data: str | None) -> None:
    check_branding(spec.report, spec.folder)
    if spec.by:
        _show_segments(split(spec, read(spec, data)))
    else:
        _show_study(prepare(spec, data))


def _show_study(study: Study) -> None:
    work = workload(study)
    spare = f", and {study.rows.spare:,} more in the final fit" if study.rows.spare else ""
    held_out = f", and {study.rows.held_out:,} held out" if study.rows.held_out else ""
    candidates = [f"{work.candidates:,}"] if work.candidates else []
    if work.open_searches:
        entries = "search, path or average" if work.open_searches == 1 else "searches, paths or averages"
        candidates.append(f"those of {work.open_searches:,} {entries}")
    facts = {
        "Rows": f"{work.rows:,} used of {study.rows.read:,} read{held_out}{spare}",
        "Candidates": ", and ".join(candidates),
        "Cross-validation": f"{work.scheme}, {work.folds:,} folds x {work.repeats}, by {work.loss}",
    }
    show_table([], (facts | _costs([work])).items())
    show_findings(study.findings)


def _show_segments(segments: Split) -> None:
    work, failed, first_error = [], [], None
    idle = segments.without_work()
    for label in (each for each in segments.rows if each not in idle):
        table = segments.table_of(label)
        try:
            work.append(workload(study_of(segments, table)))
        except Exception as error:
            first_error = first_error or error
            failed.append(in_brief(label, failure(segments, table, Run.begin(), error)))
    if first_error and not work:
        raise first_error
    rows = [each.rows for each in work]
    facts = {
        "Segments": f"{len(work):,} of {len(segments.rows):,} can run, with {min(rows):,} to {max(rows):,} rows each",
        "Rows": f"{sum(rows):,} used of {len(segments.table.frame):,} read",
    }
    for status in sorted(set(idle.values())):
        facts[status.capitalize()] = listing(label for label in idle if idle[label] == status)
    show_table([], (facts | _costs(work)).items())
    show_findings(segments.findings)
    show_causes("Would fail", failed, "red")


def _costs(work: Sequence[Workload]) -> dict[str, str]:
    replays = sum(each.replays for each in work)
    return {
        "Fits": f"about {sum(each.fits for each in work):,}",
        "Assessment": f"the whole choice repeated {replays:,} times" if replays else "none",
        "Time": f"{roughly(sum(each.seconds for each in work))}, and a run's start and report beside that",
    }
