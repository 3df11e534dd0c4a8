"""A small job, a line against a parabola, whose data a test can bend so that the choice changes."""

import json
import random
import secrets
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import pytest

LINE, PARABOLA = "line", "parabola"
CURVE = 0.5  # a bend at which the parabola wins, and the line is not so far off that the run is held


@dataclass(frozen=True)
class Project:
    folder: Path
    name: str

    @classmethod
    def create(cls, folder: Path, name: str | None = None, **keys: object) -> "Project":
        project = cls(folder, name or f"job-{secrets.token_hex(4)}")  # the tests share one server
        folder.mkdir(parents=True, exist_ok=True)
        project.write_spec(**keys)
        project.write_data()
        return project

    @property
    def spec(self) -> Path:
        return self.folder / "spec.yaml"

    @property
    def data(self) -> Path:
        return self.folder / "data.csv"

    @property
    def out(self) -> Path:
        return self.folder / "runs"

    @property
    def history(self):
        from prefect_parsimony.production.history import History

        return History.of(self.name, self.out)

    def write_spec(self, **keys: object) -> None:
        spec = {
            "name": self.name,
            "data": {"source": "data.csv"},
            "response": "y",
            "candidates": [{"name": LINE, "formula": "y ~ x"}, {"name": PARABOLA, "formula": "y ~ x + I(x^2)"}],
            "cv": {"folds": 5, "repeats": 1},
            "assess": False,
        }
        self.spec.write_text(json.dumps(spec | keys))

    def write_data(
        self, name: str = "data.csv", *, bend: float = 0, shift: float = 0, seed: int = 1, rows: int = 120
    ) -> Path:
        """Without a `bend` the line is chosen, with one the parabola. A `shift` moves x."""
        generator = random.Random(seed)
        xs = [generator.uniform(-2, 2) + shift for _ in range(rows)]
        lines = "".join(f"{x:.4f},{generator.gauss(1 + 2 * x + bend * x**2, 1):.4f}\n" for x in xs)
        (self.folder / name).write_text(f"x,y\n{lines}")
        return self.folder / name

    def break_data(self, name: str = "data.csv") -> Path:
        """A table that is refused, since it lacks the response."""
        (self.folder / name).write_text("x,z\n1,2\n3,4\n5,7\n")
        return self.folder / name

    def run(self, source: object = None, **options: object):
        from prefect_parsimony.flows import select_model

        return select_model(self.spec, source, **{"out": self.out} | options)

    def run_folders(self) -> list[Path]:
        return sorted(path.parent for path in self.out.glob("*/*/decision.json"))


def comparable(record) -> dict:
    """A record without what may differ between two runs on one table."""
    return record.model_dump(mode="json", exclude={"run": True, "incumbent": True, "data": {"location"}})


def render_quickly(patch=setattr) -> None:
    """Reports take most of a small run's time, and most tests do not look at them."""
    from prefect_parsimony.tasks import storing

    patch(storing.render_worker, "warming", nullcontext)
    patch(storing, "render_html", lambda record, folder: f"<html>{record.run.id}</html>")
    patch(storing, "render_pdf", lambda html, decision: b"%PDF " + html.encode())


@pytest.fixture
def project(tmp_path) -> Project:
    return Project.create(tmp_path / "project")


@pytest.fixture
def quick_reports(monkeypatch) -> None:
    render_quickly(monkeypatch.setattr)
