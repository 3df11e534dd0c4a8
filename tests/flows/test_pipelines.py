"""The flow as a subflow and the tasks singly, by the very examples of the manual."""

import re
import runpy
from pathlib import Path

import pandas as pd
import pandera.pandas as pa
import pytest
from prefect import flow
from projects import LINE, Project

from prefect_parsimony import Refused, tasks

MANUAL = Path(__file__).parents[2] / "docs" / "guides" / "pipelines.md"
EXAMPLES = re.findall(r"```py\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)

pytestmark = pytest.mark.usefixtures("server", "quick_reports")


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: re.findall(r"def (\w+)", example)[-1])
def test_each_example_of_the_manual_chooses_the_line(example, tmp_path, monkeypatch, capsys):
    Project.create(tmp_path)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "example.py").write_text(example)
    runpy.run_path("example.py", run_name="__main__")
    assert LINE in capsys.readouterr().out.split()


def test_a_schema_refuses_in_a_subflow_and_in_a_task(project, server):
    schema = pa.DataFrameSchema({"x": pa.Column(float, pa.Check.ge(0))})

    @flow
    def pipeline():
        frame = pd.read_csv(project.data)
        with pytest.raises(Refused, match="data-contract"):
            tasks.select(project.spec, frame, schema)
        with pytest.raises(Refused, match="data-contract") as refusal:
            project.run(frame, schema=schema)
        return refusal.value.record

    subflow = server.flow_run(pipeline().run.flow_run_id)
    assert subflow["parent_task_run_id"]
    assert subflow["parameters"]["schema"] == "<DataFrameSchema>"
