import runpy
from pathlib import Path

import pytest

import prefect_parsimony
from prefect_parsimony import Spec

EXAMPLES = Path(__file__).parents[1] / "examples"
FOLDERS = sorted(path.parent.name for path in EXAMPLES.glob("*/spec.yaml"))


def test_the_script_writes_the_data_that_is_committed(tmp_path):
    runpy.run_path(str(EXAMPLES / "make_data.py"))["write"](tmp_path)
    assert sorted(folder.name for folder in tmp_path.iterdir()) == FOLDERS
    for folder in FOLDERS:
        assert (tmp_path / folder / "data.csv").read_text() == (EXAMPLES / folder / "data.csv").read_text()


@pytest.mark.parametrize("folder", FOLDERS)
def test_an_example_runs_with_no_failed_candidate(folder):
    record = prefect_parsimony.select(Spec.load(EXAMPLES / folder / "spec.yaml"))
    assert record.status == "selected"
    assert not [candidate.name for candidate in record.candidates if candidate.status == "failed"]
