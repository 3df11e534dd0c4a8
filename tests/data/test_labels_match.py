import pytest

from prefect_parsimony.schema.labels import matched, spelled


@pytest.mark.parametrize(("number", "label"), [(1.0, "1"), (-0.0, "0"), (2.5, "2.5"), (100.0, "100")])
def test_a_whole_number_has_no_decimals(number, label):
    assert spelled(number) == label


def test_a_spelling_finds_its_label_only_if_there_is_just_one():
    known = ["North", "7", "ab", "AB"]
    assert matched(["north", "7.0", "7,00", "AB", "Ab", "70", "new"], known) == [
        "North",
        "7",
        "7",
        "AB",
        "Ab",
        "70",
        "new",
    ]
