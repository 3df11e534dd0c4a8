import pandas as pd
import pytest

pytestmark = pytest.mark.usefixtures("server", "quick_reports")


def test_a_run_that_fills_gaps_verifies_and_predicts_for_every_row(project, parsimony, tmp_path):
    frame = pd.read_csv(project.write_data())
    labels = ["a", "b", None] * 39 + ["c", "d", "e"]
    frame.assign(x=frame.x.mask(frame.index % 6 == 0), g=labels).to_csv(project.data, index=False)
    project.write_spec(
        data={"source": "data.csv", "incomplete": "fill", "rare_labels": 5},
        candidates=[{"formula": "y ~ x + g + cut(x, c(-Inf, 1, Inf))"}],
    )
    assert project.run().rows.used == 120
    (run,) = project.run_folders()
    assert parsimony("verify", run).status == 0

    (tmp_path / "new.csv").write_text("x,g\n,a\n1,new\n2,\n")
    answer = parsimony("predict", run, tmp_path / "new.csv", "--out", tmp_path / "scored.csv")
    assert pd.read_csv(tmp_path / "scored.csv").prediction.notna().tolist() == [True] * 3
    assert "never saw 'new' in g" in answer.err
