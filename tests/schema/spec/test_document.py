"""Spec files as people write them, and as they break them."""

import pytest
from jobs import table

from prefect_parsimony import Spec, SpecError, select

JOB = "response: y\ncandidates:\n  - formula: y ~ x\n"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "claims.yaml"
        path.write_text(text, encoding="utf-8")
        return path

    return save


def test_the_file_gives_the_name_and_the_folder_of_the_data(saved, tmp_path):
    table().to_csv(tmp_path / "rows.csv", index=False)
    record = select(saved(JOB + "data: {source: rows.csv}\nassess: false\n"))
    assert (record.name, record.rows.used) == ("claims", 120)


def test_bare_words_and_exponents_mean_what_they_look_like(saved):
    spec = Spec.load(saved("\ufeff" + JOB + "    prior: 1e-3\nevent: No\n"))
    assert (spec.response, spec.event, spec.candidates[0].prior) == ("y", "No", 0.001)


def test_anchors_share_keys_between_candidates(saved):
    spec = Spec.load(saved(JOB + "  - &a {formula: y ~ z, family: gamma}\n  - {<<: *a, link: inverse}\n"))
    assert (spec.candidates[2].family, spec.candidates[2].link) == ("gamma", "inverse")


def test_an_empty_section_takes_its_defaults(saved):
    assert Spec.load(saved(JOB + "cv:\n  # folds: 3\n")).cv.folds is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "`response` and `candidates`"),
        (JOB + "response: z", "line 4.*duplicate key"),
        (JOB + "\t- formula: y ~ z", "line 4.*indent with spaces"),
        (JOB + "  - {formula: y ~ poly(x, 2)}", "[Qq]uote a formula"),
        ('a: !!int ""', "not valid YAML"),
        ("%YAML 1.7\n---\na: 1", "not valid YAML"),
    ],
)
def test_a_broken_file_is_an_error_that_says_how_to_mend_it(saved, text, words):
    with pytest.raises(SpecError, match=words):
        Spec.load(saved(text))


def test_a_yaml_tag_runs_no_code(saved, tmp_path):
    with pytest.raises(SpecError):
        Spec.load(saved(f"response: !!python/object/apply:os.mkdir [{tmp_path / 'marker'}]"))
    assert not (tmp_path / "marker").exists()


def test_an_absent_file_is_named(tmp_path):
    with pytest.raises(SpecError, match=r"absent\.yaml"):
        Spec.load(tmp_path / "absent.yaml")
