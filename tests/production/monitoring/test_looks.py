"""Monitoring from end to end: select, score, and look at the outcomes."""

import json

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from projects import Project
from services import wait_for

from prefect_parsimony import Spec
from prefect_parsimony.flows.monitoring import monitor_model
from prefect_parsimony.flows.scoring import score_model
from prefect_parsimony.production.history import links
from prefect_parsimony.production.monitoring.looking import look
from prefect_parsimony.reports.index import refresh_index
from prefect_parsimony.schema.errors import DataError

pytestmark = pytest.mark.usefixtures("server", "quick_reports")
SECTIONS = {"scoring": {"source": "new.csv", "destination": "scores.csv"}, "monitoring": {"source": "outcomes.csv"}}


def month(number, rows=400, shift=0.0):
    generator = np.random.default_rng(number)
    x = generator.normal(shift, size=rows)
    shop = np.resize(["Zanzibar", "Quimper"], rows)
    ids = [f"k{number}-{row}" for row in range(rows)]
    return pd.DataFrame({"id": ids, "shop": shop, "x": x, "y": 10 + 2 * x + generator.normal(size=rows)})


def started(tmp_path, training, new, **keys):
    job = {"data": {"source": "data.csv", "id": "id"}, "candidates": [{"formula": "y ~ x"}]}
    project = Project.create(tmp_path, **job | SECTIONS | keys)
    training.to_csv(project.data, index=False)
    project.run()
    scored(project, new)
    return project


def scored(project, new):
    if new is not None:
        new.drop(columns="y").to_csv(project.folder / "new.csv", index=False)
    score_model(project.spec, out=project.out)


def looked(project, outcomes):
    return look(Spec.load(project.spec), project.history, outcomes)


def page(project):
    return BeautifulSoup((project.out / project.name / "index.html").read_text(encoding="utf-8"), "html.parser")


def sent(server, project, kind):
    return wait_for(lambda: [each["payload"] for each in server.events(project.name) if each["event"] == kind])


def test_a_model_that_gets_worse_is_announced_once_until_another_takes_its_place(tmp_path, server, parsimony):
    first, second = month(1), month(2, shift=1).eval("y = y + 3")
    project, outcomes = started(tmp_path, month(0), first), tmp_path / "outcomes.csv"
    first[["id", "y"]][:300].to_csv(outcomes, index=False)
    healthy = monitor_model(project.spec, out=project.out)
    (check,) = healthy.versions
    both = pd.read_csv(tmp_path / "scores.csv").merge(first[:300])
    assert (check.scored, check.rows, healthy.is_degraded, healthy.drift_message) == (400, 300, False, None)
    assert check.comparisons["loss"].found == pytest.approx(((both.y - both.prediction) ** 2).mean())
    assert check.comparisons["coverage"].found == pytest.approx(both.y.between(both.low, both.high).mean())

    scored(project, second)
    pd.concat([first, second[:100]])[["id", "y"]].to_csv(outcomes, index=False)
    answer = parsimony("monitor", project.spec, "--out", project.out)
    assert answer.status == 7
    assert monitor_model(project.spec, out=project.out, return_state=True).name == "Degraded"
    (drift,) = sent(server, project, "parsimony.drift")
    assert (drift["columns"], drift["predictions"]) == (["x"], True)
    assert (
        page(project).select_one(".verdict a[href='#monitoring']")
        and len(page(project).select("h2#monitoring + p ~ .trends svg")) >= 4
    )

    month(3).eval("y = y + 0.1").to_csv(project.data, index=False)
    project.run()
    assert not page(project).select_one(".verdict a[href='#monitoring']")
    after = monitor_model(project.spec, out=project.out)
    assert not after.is_degraded and after.versions[0].causes
    (alarm,) = sent(server, project, "parsimony.degraded")
    assert alarm["version"] == check.version and "loss" in alarm["causes"]


def test_each_segment_is_judged_alone_and_no_label_leaves(tmp_path, server):
    new = month(1)
    project = started(tmp_path, month(0), new, by="shop", report={"language": "zh"})
    found = monitor_model(project.spec, new.assign(y=new.y + 4 * (new.shop == "Quimper"))[["id", "y"]], project.out)
    (worse,) = found.degraded
    assert (len(found.versions), worse.rows) == (2, 200)
    assert sent(server, project, "parsimony.degraded")[0]["segments"] == [worse.segment]
    told = json.dumps(server.events(project.name)) + str(page(project)) + found.model_dump_json()
    assert worse.segment in page(project).text and not any(cell in told for cell in ("Quimper", "Zanzibar", "k1-"))


def test_outcomes_that_are_few_unmatched_or_unusable(tmp_path):
    new = month(1)
    project = started(tmp_path, month(0), new)
    few = looked(project, new[:3])
    assert (few.versions[0].comparisons["loss"].found, few.periods) == (None, [])
    assert looked(project, pd.concat([new, new.assign(y=np.nan), new])).versions[0].rows == 400
    assert "No outcome matches" in looked(project, month(2)).warnings[0]
    assert not looked(project, new[:0]).is_degraded
    with pytest.raises(DataError, match="must hold numbers"):
        looked(project, new.assign(y=new.y.astype(object).mask(new.index == 3, "open")))
    for outcomes, error in ((new[["y"]], "column id"), (pd.concat([new, new[:2].assign(y=1)]), "2 rows")):
        with pytest.raises(DataError, match=error):
            looked(project, outcomes)
    (tmp_path / "new.csv").unlink()
    assert "drift is not measured" in looked(project, new).warnings[0]


def test_an_event_chosen_by_its_auc_is_held_to_its_brier_score(tmp_path):
    def labelled(rows):
        return rows.assign(y=np.where(rows.y > 11, "yes", "no"))

    new, candidates = labelled(month(1)), [{"formula": "y ~ x", "family": "binomial"}]
    project = started(tmp_path, labelled(month(0)), new, candidates=candidates, cv={"loss": "auc", "repeats": 1})
    (check,) = looked(project, new.assign(y=new.y == "yes")).versions
    assert (check.loss, check.causes, check.rows) == ("brier", [], 400)
    assert looked(project, new.assign(y=new.y.to_numpy()[::-1])).versions[0].causes == ["loss"]
    assert "calibration" in looked(project, new.assign(y="no")).versions[0].causes
    with pytest.raises(DataError, match=r"monitoring\.missing"):
        looked(project, new.assign(y=new.y.mask(new.x > 1, "open")))


def test_classes(tmp_path):
    def labelled(rows):
        return rows.assign(y=pd.cut(rows.y, [-99, 9, 11, 99], labels=["low", "mid", "high"]).astype(str))

    new = labelled(month(1))
    project = started(tmp_path, labelled(month(0)), new, candidates=[{"formula": "y ~ x", "family": "multinomial"}])
    found = looked(project, new.assign(y=new.y.str.upper().mask(new.index < 5, "other")))
    assert (found.versions[0].rows, found.is_degraded, found.drift_message) == (395, False, None)
    assert looked(project, new.assign(y=new.y.to_numpy()[::-1])).is_degraded


def test_forecasts_are_joined_by_series_and_time(tmp_path):
    days = pd.date_range("2025-01-01", periods=107, tz="Europe/Paris").repeat(2)
    series = month(0, 214).assign(day=days).eval("y = y - 2 * x")[["shop", "day", "y"]]
    keys = {"data": {"source": "data.csv", "time": "day", "group": "shop"}, "horizon": 7, "cv": {}}
    keys |= {"candidates": [{"formula": "y ~ lag(y, 1)"}], "scoring": {"destination": "scores.csv"}}
    project = started(tmp_path, series[:200], None, **keys)
    (check,) = looked(project, series).versions
    assert (check.rows, check.causes) == (14, [])
    assert looked(project, series.eval("y = y + 10")).is_degraded


def test_a_proposal_has_its_form_and_its_shadow_on_the_index(tmp_path):
    candidates = [{"formula": "y ~ x"}, {"formula": "y ~ x + I(x^2)"}]
    project = started(tmp_path, month(0), month(1), candidates=candidates, approval="required")
    month(2).eval("y = y + 0.4 * x**2").to_csv(project.data, index=False)
    version = project.run().incumbent.pending_version
    links.note_form(project.history.place, form := links.ReviewForm(url="http://127.0.0.1:4200/form"))
    scored(project, month(3))
    assert refresh_index(project.history) == []
    assert page(project).select_one("a.review")["href"] == form.link(version)
    assert "400 rows" in page(project).select_one(".shadow").text


def test_shares_of_trials_are_weighed_by_their_trials(tmp_path):
    def counted(rows, shift=0.0):
        trials = np.resize([5, 20, 80], len(rows))
        return rows.assign(n=trials, y=np.random.default_rng(1).binomial(trials, 1 / (1 + np.exp(shift - rows.x))))

    new, candidates = counted(month(1)), [{"formula": "y ~ x", "family": "binomial"}]
    project = started(tmp_path, counted(month(0)), new, candidates=candidates, trials="n")
    (check,) = looked(project, new).versions
    assert not check.causes and check.comparisons["calibration"].found == pytest.approx(new.y.sum() / new.n.sum())
    assert looked(project, counted(month(1), shift=1.5)).is_degraded
    with pytest.raises(DataError, match="column n"):
        looked(project, new[["id", "y"]])
