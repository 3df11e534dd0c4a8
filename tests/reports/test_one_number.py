"""Page one's words, its figure, the table of candidates and `predict` all tell the same numbers."""

import re

import made_up_records as records
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from pytest import approx
from scipy import special
from worlds import listed, succeed, world

from prefect_parsimony import fit, select
from prefect_parsimony.cli.result import show_result
from prefect_parsimony.production.history import Place
from prefect_parsimony.production.models.record_tables import candidates_table
from prefect_parsimony.production.review.reviewing import Previous
from prefect_parsimony.reports import effects, plots, render_html
from prefect_parsimony.reports.digits import number
from prefect_parsimony.schema.record import Record


@pytest.fixture(autouse=True)
def without_pictures(monkeypatch):
    for module in (plots, effects):
        monkeypatch.setattr(module, "image", lambda *_: "")


def page_of(record):
    return BeautifulSoup(render_html(record), "html.parser")


def words(part):
    return " ".join(part.get_text(" ").split())


def read(text):
    """A printed number, and half of its last digit."""
    digits = re.search(r"−?[\d,]+(?:\.(\d+))?", text)
    plain = digits[0].replace(",", "").replace("−", "-")
    zeros = len(plain) - len(plain.rstrip("0"))
    return float(plain), 0.5 * 10.0 ** (-len(digits[1]) if digits[1] else zeros)


def is_in_band(track):
    dot, band = track.select_one(".dot"), float(re.search(r",([\d.]+)% 100%", track["style"])[1])
    return dot is not None and float(re.search(r"left:([\d.]+)%", dot["style"])[1]) <= band


def assert_one_set_of_numbers(record):
    page, step = page_of(record), record.steps.one_se
    power = 0.5 if record.cv.loss == "squared_error" else 1
    compared = {each.name: each.cv.mean + (each.optimism or 0) for each in record.candidates if each.cv}
    drawn = {}
    for row in page.select("figure.leaders tbody tr"):
        label = row.select_one("th")
        if label and (name := next(label.stripped_strings, None)) in compared:
            value, error = drawn[name] = read(row.select("td.value")[-1].get_text())
            assert value == approx(compared[name] ** power, abs=1.01 * error)
            is_inside = is_in_band(row.select("td.track")[-1])
            assert is_inside == record.candidate(name).in_one_se_band or compared[name] == approx(step.limit, rel=1e-3)
    for row in page.select("table.candidates tbody"):
        if (name := words(row.select_one("th"))) in compared:
            value, error = read(row.select_one("td.cv").get_text())
            assert value == approx(compared[name], abs=1.01 * error)
            if reason := re.search(r"Its CV loss of (\S+) is outside", words(row)):
                assert read(reason[1])[0] == approx(value, abs=1.01 * error + read(reason[1])[1])

    why, (own, error), (best, _) = words(page.select_one("p.why")), drawn[record.chosen], drawn[step.leader]
    if gap := re.search(r"is (\S+)% above", why):
        share, rounding = read(gap[1])
        assert own > best
        assert share == approx(100 * (own / best - 1), abs=rounding + 210 * error / best)
    elif gap := re.search(r"is (\S+) above", why):
        assert read(gap[1])[0] == approx(own - best)
    else:
        assert own == best
        assert ("is the lowest of all" if record.chosen == step.leader else "is level with") in why
    front = words(page.select_one("#summary"))
    assert not ("Another candidate predicts better" in front and "Not separable" in front)


def generated(seed):
    """Losses of any size, with optimism enough to reorder the candidates and to move them out of the band."""
    generator, values = np.random.default_rng(seed), records.full(count=5).model_dump()
    size, scored = 10 ** generator.uniform(-2, 4), values["candidates"][:5]
    for each in scored:
        each["cv"] = {"mean": size * generator.uniform(1, 1.15), "se": size * generator.uniform(0.02, 0.1)}
        each["optimism"] = size * generator.choice([0, 0.001, 0.05, 0.12]) or None
    losses = [each["cv"]["mean"] + (each["optimism"] or 0) for each in scored]
    leader = scored[int(np.argmin(losses))]
    limit = min(losses) + leader["cv"]["se"]
    for each, loss in zip(scored, losses, strict=True):
        each |= {"in_one_se_band": loss <= limit, "gap": {"mean": loss - min(losses), "se": size / 50}}
    values["steps"]["one_se"] |= {"leader": leader["name"], "loss": min(losses), "se": leader["cv"]["se"]}
    values["steps"]["one_se"]["limit"] = limit
    values["cv"] |= {"loss": ("squared_error", "log_loss", "absolute_error", "log_score")[seed // 2 % 4]}
    values["findings"][0]["code"] = ("same-rows", "outside-confidence-set")[seed % 2]
    return Record.model_validate(values | {"incumbent": None, "model": None, "stability": None})


@pytest.mark.parametrize("seed", range(40))
def test_words_figure_and_table_agree_on_generated_records(seed):
    assert_one_set_of_numbers(generated(seed))


@pytest.mark.parametrize("seed", [1, 2, 5])
def test_they_agree_where_a_search_meets_a_lasso(seed):
    searched = {"name": "s", "formula": "y ~ a + b + c + d", "search": "both"}
    spec = listed(searched, {"formula": "y ~ a + b + c + d", "penalty": "lasso"})
    record = select(spec, world(45, seed, effects=(1, 0.3, 0.2, 0)))
    assert any(each.optimism for each in record.candidates)
    assert_one_set_of_numbers(record)


def test_the_terminal_ranks_and_prints_the_loss_that_the_report_does(capsys, tmp_path):
    record = generated(0)
    show_result(record, Place.at(tmp_path))
    lines = capsys.readouterr().out.splitlines()
    others = sorted((each for each in record.candidates if each.cv), key=lambda each: each.compared.mean)
    at = [
        next(at for at, line in enumerate(lines) if number(each.compared.mean, digits=5) in line)
        for each in others
        if each.name != record.chosen
    ]
    assert any(each.optimism for each in others)
    assert at == sorted(at)


def printed(page):
    """The coefficients that the report says are in use."""
    (table,) = page.select("figure.deployed")
    assert "The estimates that predictions use" in words(table)
    rows = table.select("tbody tr:not(.axis)")
    return {words(row.select_one("th")): read(row.select_one("td.value").get_text())[0] for row in rows}


def scored_from(coefficients, frame):
    columns = frame.assign(**{"(Intercept)": 1.0})
    return columns[list(coefficients)].to_numpy() @ list(coefficients.values())


@pytest.mark.parametrize(
    ("keys", "data"),
    [
        ({"search": "subsets"}, {}),
        ({}, {"time": "t"}),
        ({"penalty": "lasso"}, {"group": "site"}),
    ],
)
def test_scoring_from_the_report_gives_what_predict_gives_under_a_holdout(keys, data):
    frame = world().assign(y=lambda rows: (rows.y > 0.5) * 1)
    model = fit(listed({"formula": "y ~ a + b + c", **keys}, holdout=0.4, data=data), frame)
    page = page_of(model.record)
    assert special.expit(scored_from(printed(page), frame)) == approx(np.asarray(model.predict(frame)), abs=1e-3)
    assert "all 300 rows, including those that took no part in the choice" in words(page.select_one("figure.deployed"))
    if keys.get("search"):
        assert "held-out rows alone, which predictions do not use" in words(page.select_one("#model"))


def test_the_effects_under_a_holdout_are_those_of_the_deployed_fit():
    frame = world()
    model = fit(listed("y ~ a", holdout=0.5), frame)
    effect = model.record.explanation.drivers.columns[0].effect
    assert (effect.x[0], effect.x[-1]) == (frame.a.min(), frame.a.max())
    assert effect.means[0] == approx(np.asarray(model.predict(pd.DataFrame({"a": effect.x}))))


def test_an_incumbent_that_stays_has_its_coefficients_printed_and_the_pick_is_labelled():
    spec, frame = listed("y ~ a", "y ~ a + b", incumbent={"criterion_margin": 1e6}), world()
    first, outcome = succeed(spec, world(seed=1, effects=(1, 0, 0, 0)))
    record, outcome = succeed(spec, frame, Previous(first, outcome.serving))
    assert (record.chosen, outcome.serving.name) == ("y ~ a + b", "y ~ a")
    page = page_of(record.model_copy(update={"incumbent": outcome.incumbent}))
    assert scored_from(printed(page), frame) == approx(np.asarray(outcome.serving.predict(frame)), abs=2e-3)
    assert "Coefficients that are not in use" in words(page.select_one("#model"))


def test_a_smooth_of_the_model_in_force_has_no_rows():
    record, outcome = succeed(listed("y ~ s(a) + b"), world())
    incumbent = outcome.incumbent.model_copy(update={"coefficients": outcome.serving.document.coefficients})
    assert list(printed(page_of(record.model_copy(update={"incumbent": incumbent})))) == ["(Intercept)", "b"]


def test_an_exported_table_has_the_loss_that_the_report_does():
    record = generated(0)
    exported = candidates_table(record).set_index("model").cv.dropna()
    assert exported.to_dict() == {
        each.name: each.cv.mean + (each.optimism or 0) for each in record.candidates if each.cv
    }


def test_an_early_record_with_a_holdout_does_not_pass_its_coefficients_off_as_deployed():
    page = page_of(records.full().model_copy(update={"incumbent": None}))
    assert not page.select("figure.deployed")
    assert "Predictions do not use these estimates, which leave the holdout out" in words(page.select_one("#model"))


def test_page_one_explains_a_constant_candidate_and_a_separated_winner():
    frame = world(200).assign(y=lambda rows: (rows.y > 0) | (rows.g == "east"))
    front = page_of(select(listed("y ~ 1", "y ~ a + g"), frame)).select_one("#summary")
    assert "y ~ 1 no predictors" in words(front.select_one("figure.leaders"))
    assert "cannot tell how large such an effect is" in words(front.select_one(".worries"))
    assert "could not be fitted" not in words(front)


def test_intervals_that_failed_their_test_are_the_first_worry():
    keys = ["dependent-rows.groups", "residual-shape", "residual-spread", "misspecified", "narrow-intervals"]
    record = generated(0)
    found = [record.findings[0].model_copy(update={"code": key.partition(".")[0], "key": key}) for key in keys]
    found = [each.model_copy(update={"level": "warning"}) for each in found]
    worries = page_of(record.model_copy(update={"findings": found})).select(".worries li b")
    assert words(worries[0]) == "Its intervals are too narrow."
    assert "The rows are not independent." not in map(words, worries)


def test_a_wild_error_under_stricter_folds_stands_beside_the_usual_one_in_its_units():
    generator, clinic = np.random.default_rng(1), np.repeat(np.arange(30), 12)
    beds, effect = generator.normal(size=(2, 30))[:, clinic]
    frame = pd.DataFrame({"clinic": [f"c{each}" for each in clinic], "beds": beds, "y": generator.normal(3 * effect)})
    record = select(listed("y ~ poly(beds, 10)"), frame)
    page, usual = page_of(record), record.explanation.accuracy.misfit.mae
    front = words(page.select_one("#summary"))
    assert read(front.partition("The easier test gives")[2])[0] == approx(usual, rel=0.01)
    assert read(words(page).partition("the spec’s own folds give")[2])[0] == approx(record.stricter.usual, rel=0.01)
    assert "explains none of the variation" in front
