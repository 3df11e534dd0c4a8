"""The user's logo and template."""

from pathlib import Path

from prefect_parsimony.errors import SpecError
from prefect_parsimony.spec import ReportSpec


def check_branding(report: ReportSpec, folder: Path) -> None:
    for key, name in (("logo", report.logo), ("template", report.template)):
        if name and not (folder / name).is_file():
            raise SpecError(f"report.{key}: {folder / name} is not a file.")
