import base64
import random
import re
from pathlib import Path

import made_up_records as records
import pytest
from PIL import Image

from prefect_parsimony import SpecError
from prefect_parsimony.reports import check_branding, render_html
from prefect_parsimony.reports.branding import load_logo
from prefect_parsimony.schema.spec import ReportSpec

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"><rect width="2" height="1"/></svg>'


def with_template(folder, source):
    (folder / "house.html").write_text(source, encoding="utf-8")
    check_branding(ReportSpec(template="house.html"), folder)
    return render_html(records.refused(template="house.html", owner="<Risk>"), folder)


def test_a_large_logo_is_shrunk_and_only_its_pixels_reach_the_page(tmp_path):
    Image.frombytes("RGB", (1500, 400), random.Random(0).randbytes(1_800_000)).save(tmp_path / "logo.png")
    with (tmp_path / "logo.png").open("ab") as file:
        file.write(b"a stowaway")
    logo = load_logo(tmp_path / "logo.png")
    assert len(logo) < 600_000
    assert b"stowaway" not in base64.b64decode(logo.partition(",")[2])
    assert logo in render_html(records.refused(logo="logo.png"), tmp_path)


def test_an_svg_logo_is_shown_as_an_image(tmp_path):
    (tmp_path / "logo.svg").write_text(SVG)
    html = render_html(records.refused(logo="logo.svg"), tmp_path)
    assert '<img class="logo" src="data:image/svg+xml;base64,' in html


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("logo.png", None, "there is no file"),
        ("logo.png", "password=1", "not a usable PNG"),
        ("logo.svg", "password=1", "not a usable SVG"),
        ("logo.svg", "<settings><password>1</password></settings>", "not a usable SVG"),
        ("logo.svg", SVG + " " * 400_000, "larger than"),
    ],
    ids=["missing", "text", "text as SVG", "other XML", "huge"],
)
def test_a_logo_must_be_an_image(tmp_path, name, content, expected):
    if content:
        (tmp_path / name).write_text(content)
    with pytest.raises(SpecError, match=f"report.logo: .*{expected}"):
        check_branding(ReportSpec(logo=name), tmp_path)


def test_a_template_overrides_blocks_and_nothing_outside_them_is_shown(tmp_path, text_of):
    html = with_template(
        tmp_path,
        """outside the blocks
        {% extends "report.html" %}
        {% set desk = "Desk 4" %}
        {% macro loud(text) %}{{ text | upper }}{% endmacro %}
        {% block masthead %}{{ super() }}
        <p id="own">{{ desk }} {{ report.owner }} {{ loud(record.name) }}</p>{% endblock %}
        {% block checks %}Ask the owner about {{ record.rows.read | fixed }} rows.{% endblock %}""",
    )
    assert html.startswith("<!doctype html>")
    assert "outside the blocks" not in html
    assert text_of(html, "h1") == "prices"
    assert text_of(html, "#own") == "Desk 4 <Risk> PRICES"
    assert text_of(html, "#checks") == "Findings Ask the owner about 260 rows."


def test_every_documented_block_is_shown_once_it_is_overridden(tmp_path, text_of):
    guide = (Path(__file__).parents[2] / "docs/guides/report.md").read_text(encoding="utf-8")
    blocks = re.findall(r"`(\w+)`", guide.partition("- The blocks are")[2].partition("\n- ")[0])
    source = "".join(f"{{% block {name} %}}{{{{ super() }}}}/* own {name} */{{% endblock %}}" for name in blocks)
    (tmp_path / "house.html").write_text(source, encoding="utf-8")
    html = render_html(records.explained(template="house.html"), tmp_path)
    assert len(blocks) == 20
    assert [name for name in blocks if f"own {name}" not in html] == []
    assert "Signature" in text_of(html, ".signoff")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("password=1", "overrides no block"),
        ("{% block sign_off %}{% endblock %}", "Did you mean 'signoff'"),
        ("{% block extra %}\n{% if %}{% endblock %}", "line 2"),
        ("{% block extra %}{{ record.name | shout }}{% endblock %}", "No filter named 'shout'"),
        ("{% block extra %}{{ recrod.name }}{% endblock %}", "unknown variable 'recrod'"),
        ("{% block extra %}{% include '../notes.txt' %}{% endblock %}", "includes or imports"),
        ("{% block extra %}{{ record.__class__ }}{% endblock %}", "private attribute"),
    ],
)
def test_an_unusable_template_stops_the_run(tmp_path, source, expected):
    with pytest.raises(SpecError, match=f"report.template: .*{expected}"):
        with_template(tmp_path, source)


@pytest.mark.parametrize(
    "expression",
    [
        "record.table().to_csv('FOLDER/written.csv')",
        "record.parse_file('FOLDER/house.html')",
        "(record | attr('__class__')).mro()",
        "'a' * 10 ** 10",
        "9 ** (9 ** 9)",
        "record.holdout.loss",
        "'a'.center(3000000)",
    ],
)
def test_a_template_that_fails_or_overreaches_is_left_out(tmp_path, caplog, expression):
    source = "{% block extra %}Own words {{ EXPRESSION }}{% endblock %}".replace("EXPRESSION", expression)
    html = with_template(tmp_path, source.replace("FOLDER", tmp_path.as_posix()))
    assert "Refused" in html
    assert "Own words" not in html
    assert "made without house.html" in caplog.text
    assert [path.name for path in tmp_path.iterdir()] == ["house.html"]


@pytest.mark.parametrize("folder_known", [True, False])
def test_the_record_alone_is_enough(tmp_path, caplog, folder_known):
    html = render_html(records.refused(logo="logo.png", template="house.html"), tmp_path if folder_known else None)
    assert html == render_html(records.refused())
    assert "without logo.png" in caplog.text
    assert "without house.html" in caplog.text
