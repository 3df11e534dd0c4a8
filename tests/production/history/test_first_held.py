"""A column that gives the answer away holds even a first run, which then leaves no model in force."""

import pytest
from bs4 import BeautifulSoup
from stores import Stores, rows_of

from prefect_parsimony import load_model
from prefect_parsimony.production.history import StorageError
from prefect_parsimony.reports import render_html

pytestmark = pytest.mark.usefixtures("server", "quick_reports")


@pytest.mark.parametrize(("by", "which"), [(None, []), ("store", ["--all"])])
def test_nothing_is_in_force_until_the_hold_is_overridden_and_then_it_does_not_come_back(
    by, which, tmp_path, parsimony
):
    def run(seed):
        rows = rows_of("a", rows=200, seed=seed)
        rows.assign(tax=(0.2 * rows.y).round(3)).to_csv(stores.data, index=False)
        return parsimony("run", stores.spec, "--out", stores.out)

    stores = Stores.create(tmp_path)
    stores.write_spec(by=by, candidates=[{"formula": "y ~ x + tax"}])
    answer = run(1)
    assert (answer.status, "--override-hold" in answer.out, "None" in answer.out, answer.err.count("index")) == (
        5,
        True,
        False,
        0,
    )
    with pytest.raises(StorageError, match="was held"):
        load_model(stores.place)
    (first,) = stores.history.runs()
    for html in (render_html(first.record()), (stores.place / "index.html").read_text()):
        text = BeautifulSoup(html, "html.parser").main.text
        assert ("--override-hold" in text, "“None”" in text) == (True, False)
    assert stores.run(unattended=True, return_state=True).name == "Held"
    assert parsimony("verify", first.place).status == 0
    assert parsimony("history", stores.place).status == 0
    assert parsimony("approve", stores.place, *which, "--reason", "hasty").status == 2
    assert parsimony("reject", stores.place, *which, "--reason", "leak").status == 0

    assert run(2).status == 5
    assert parsimony("approve", stores.place, *which, "--override-hold", "--reason", "known in advance").status == 0
    assert load_model(stores.place).version == f"{stores.run_folders()[1].name}-proposal"
    assert [run(seed).status for seed in (3, 4)] == [0, 0]
