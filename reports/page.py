"""The report as one HTML file."""

from pathlib import Path

from jinja2 import Environment, PackageLoader

from prefect_parsimony.record import Record


def render_html(record: Record, folder: Path | None = None) -> str:
    environment = Environment(loader=PackageLoader(__package__), autoescape=True)
    return environment.get_template("report.html").render(record=record)
