"""Delimited text as people and their programs save it."""

import pytest
from saved_tables import assert_same, codes, read, values

from prefect_parsimony import DataError
from prefect_parsimony.data.reading import Request

HEADER = "region,x,y\n"
ROWS = "North,1.5,3\nSouth,2.25,4\nNorth,-1,7\nEast,8,1\n"
CLEAN = HEADER + ROWS
REQUEST = Request(("region", "x", "y"))

QUIET = {
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "byte order mark": "\ufeff" + CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "bars": CLEAN.replace(",", "|"),
    "spaces around cells": CLEAN.replace(",", " ,\xa0"),
    "quotes after spaces": CLEAN.replace("region,x", 'region, "x"').replace(",1.5", ', "1.5"'),
    "letter case in headers": HEADER.upper() + ROWS,
    "trailing comma everywhere": CLEAN.replace("\n", ",\n"),
    "trailing comma on rows only": HEADER + ROWS.replace("\n", ",\n"),
    "trailing comma on the header only": HEADER.replace("\n", ",\n") + ROWS,
    "empty first column": "".join(f",{line}\n" for line in CLEAN.split()),
    "empty rows": CLEAN.replace("South", "\n,,\n   \nSouth") + ",,\n\n",
    "as R writes it": '"region" "x" "y"\n'
    + "".join(f'"{n}" {row}\n' for n, row in enumerate(ROWS.replace(",", " ").splitlines(), 1)),
    "as R writes a subset": '"region" "x" "y"\n"7" "North" 1.5 3\n"2" "South" 2.25 4\n'
    '"7.1" "North" -1 7\n"9" "East" 8 1\n',
    "as R writes named rows": '"region","x","y"\n' + "".join(f'"car {r[::-1][:3]}",{r}\n' for r in ROWS.split()),
    "lined up with spaces": " region     x  y \n" + ROWS.replace(",", "   "),
    "a tab before the last column": "region   x\t y\nNorth  1.5\t 3\nSouth 2.25\t 4\nNorth  -1\t 7\nEast   8\t 1\n",
    "tabs on some lines": "region\tx\ty\nNorth\t1.5\t3\nSouth 2.25\t4\nNorth\t-1\t7\nEast\t8\t1\n",
    "tabs on all lines but the last": CLEAN.replace(",", "\t").replace("East\t8\t1", "East 8 1"),
    "tabs on all lines but the header": "region x y\n" + ROWS.replace(",", "\t"),
    "two tabs after a short label": CLEAN.replace(",", "\t").replace("East", "East\t"),
    "a tab after each comma": CLEAN.replace(",", ",\t"),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "title": "Monthly extract,,\n,,\n" + CLEAN,
    "title with a comma": "Sales, by region\n" + CLEAN,
    "export details": "Exported:,2024-05-01\nRows,4\nSource,ERP\n\n" + CLEAN,
    "comments": "# made by a script, in 2024\n# do not edit\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "group names above the header": "Where,Values,\n" + CLEAN,
}
WITH_A_FINDING = {
    "units": HEADER + ",kg,EUR\n" + ROWS,
    "totals": CLEAN + "Total,10.75,15\n",
    "chinese totals": CLEAN + "合计,10.75,15\n",
    "notes": CLEAN + "\nSource: our own survey\n* provisional\n",
    "joined files": CLEAN.replace("East", HEADER + "East"),
}


@pytest.mark.parametrize("name", QUIET)
def test_it_gives_the_clean_files_table(name):
    table = read(QUIET[name].encode(), REQUEST)
    assert_same(table, read(CLEAN, REQUEST))
    assert not table.findings


@pytest.mark.parametrize("name", WITH_A_FINDING)
def test_rows_that_are_no_data_are_left_out_with_a_finding(name):
    table = read(WITH_A_FINDING[name], REQUEST)
    assert_same(table, read(CLEAN, REQUEST))
    assert codes(table) == ["rows-skipped"]


@pytest.mark.parametrize(
    "text",
    [
        "g,x\nTotal,1\nPart,2\nTotal,3\n",
        "g,x\nNew York,1\nBoston,2\nNew York,\n",
        "a,b\nyes,no\nno,no\nyes,yes\n",
        ",a,b\nr1,yes,no\nr2,no,no\nr3,yes,yes\n",
        "country,2019,2020\nChad,1,2\nPeru,3,4\nFiji,5,6\n",
        ",2019,2020\nChad,1,2\nPeru,3,4\nFiji,5,6\n",
        "a,b,c\nNA,NA,0\n1,2,3\n4,5,6\n",
        "a,b,c,d\nu,,,\n1,,,\n2,,,\n",
        "#,x\n1,2\n2,3\n3,5\n",
        "Age:,Score:\n1,2\n2,3\n3,5\n",
        "x\n1\n2\n3\n",
    ],
)
def test_rows_of_data_are_never_taken_for_a_title_or_a_footer(text):
    table = read(text)
    assert (table.source.how["header_row"], len(table.frame)) == ("1", 3)


@pytest.mark.parametrize("above", ["Report, 2024\n", "Station,1234\nUnits,mm\n\n", "Title\n"])
def test_a_title_as_wide_as_a_narrow_table_is_no_header(above):
    text = "x,y\n,1\n,2\n,3\n,4\n,5\n6,7\n"
    assert_same(read(above + text), read(text))


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ('"g" "x"\n"Oak Hill" 1\n"Ford, Upper" 2\n"5\\" nail" 3\n', ["Oak Hill", "Ford, Upper", '5" nail']),
        ('"g" "h"\n"1" "Oak Hill" "a b"\n"4" "Ford" "c"\n', ["Oak Hill", "Ford"]),
        ("g\tnet pay\nOak Hill\t1\nNew Ford\t2\n", ["Oak Hill", "New Ford"]),
        ("the x\tg\n1 234\ta\n2 345\tb\n", ["a", "b"]),
        ("Monthly extract 2024\ng\th\tx\na\tu\t1\nb\tv\t2\n", ["a", "b"]),
        ("g\nOak Hill\nNew Ford\n", ["Oak Hill", "New Ford"]),
        ("# made by a script today\ng x\na 1\nb 2\nc 3\n", ["a", "b", "c"]),
        ("g,x\na;b,1\nc;d,2\ne;f,3\ng;h,4\n", ["a;b", "c;d", "e;f", "g;h"]),
        ("g,x\na;b;c,1\nd;e;f,2\n", ["a;b;c", "d;e;f"]),
        ("Sales, by town\ng;x\na, b, c;1,5\nd, e, f;2,5\n", ["a, b, c", "d, e, f"]),
    ],
)
def test_marks_within_values_are_no_separators(text, labels):
    assert values(read(text, Request(("g",))), "g") == labels


def test_row_names_without_quotes_are_pointed_out_and_a_decimal_comma_is_none():
    table = read("x\ty\nMazda RX4\t1\t2\nValiant\t3\t4\n")
    assert (values(table), [found.key for found in table.findings]) == ([1, 3], ["ragged-rows.names"])
    with pytest.raises(DataError, match="line 2 has 3 fields"):
        read("id,y\n101,2,5\n102,3,1\n")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (ROWS, {}),
        (ROWS.replace(",", ";").replace(".", ","), {}),
        (ROWS.replace(",", "  "), {}),
        (ROWS.replace("\n", ",\n"), {}),
        ("Monthly extract\n\n" + ROWS, {}),
        ("a,b,c,d,e\n" + ROWS, {"skip_rows": [1]}),
        (CLEAN, {}),
        ("a,b,c\n" + ROWS, {"header_row": 1}),
        ("a,b\n" + ROWS, {"header_row": 1}),
    ],
)
def test_the_spec_names_the_columns(text, options):
    assert_same(read(text, columns=["region", "x", "y"], **options), read(CLEAN))


@pytest.mark.parametrize("names", ["ab", "abcd"])
def test_too_few_or_too_many_names_are_an_error(names):
    with pytest.raises(DataError, match=f"3 columns, but `data.columns` names {len(names)}"):
        read(ROWS, columns=list(names))


@pytest.mark.parametrize("text", [ROWS, "yes,a\nno,b\nyes,b\n"])
def test_a_file_without_a_header_is_refused_with_the_key(text):
    (found,) = read(text, REQUEST).findings
    assert (found.level, found.code) == ("refusal", "missing-column")
    assert "`data.columns`" in found.message
    assert not read("country,2019\nChad,1\nPeru,2\n", REQUEST).findings


def test_lines_keep_their_numbers_below_a_cell_of_several_lines():
    with pytest.raises(DataError, match="line 6 has 3 fields"):
        read('x,g\n1,"a\nb\r\nc"\n\n2,d,e\n3,f\n')


def test_the_spec_settles_the_layout():
    table = read("1 2 3\n region   x  y\n" + ROWS.replace(",", "  "), separator="space", header_row=2)
    assert_same(table, read(CLEAN))
    with pytest.raises(DataError, match="header_row"):
        read(CLEAN, header_row=9)


@pytest.mark.parametrize(
    ("encoding", "header", "label"),
    [
        ("gbk", "city", "北京 上海"),
        ("gb18030", "地区", "华北"),
        ("big5", "銷量", "台北 高雄"),
        ("cp932", "地域", "東京"),
        ("cp949", "지역", "서울 부산"),
        ("cp1252", "Größe", "München"),
        ("cp1251", "город", "Москва"),
        ("utf-16", "地区", "São Paulo"),
        ("utf-16-le", "region", "North"),
    ],
)
def test_other_encodings_are_read_and_a_guess_is_reported(encoding, header, label):
    text = f"x,{header}\n" + "".join(f"{n / 7},{label}\n" for n in range(60))
    table = read(text.encode(encoding))
    assert_same(table, read(text))
    assert codes(table) == ([] if encoding.startswith("utf") else ["encoding-guessed"])


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [("gbk", "男 女"), ("gbk", "高 中 低"), ("big5", "是 否"), ("cp949", "남 여"), ("cp1252", "España México")],
)
def test_a_few_labels_among_many_figures_show_the_encoding(encoding, labels):
    text = "x,g\n" + "".join(f"{n / 7},{label}\n" for n in range(200) for label in labels.split())
    assert_same(read(text.encode(encoding)), read(text))


def test_a_declared_encoding_is_obeyed():
    content = "x,g\n1,a\n2,é\n".encode("mac-roman")
    assert values(read(content, encoding="mac-roman"), "g") == ["a", "é"]
    with pytest.raises(DataError, match=r"line 3.*data\.encoding"):
        read(content, encoding="utf-8")


def test_a_repeated_header_matters_only_if_it_is_asked_for():
    text = "x,y,x,y\n1,2,3,2\n"
    assert values(read(text, Request(("y",))), "y") == [2]
    with pytest.raises(DataError, match="positions 1, 3 are all named x"):
        read(text, Request(("x",)))


def test_an_exact_header_wins_and_serves_only_one_name():
    table = read("X,x,Unit  Price,y\n1,2,3,4\n", Request(("x", "unitprice", "Y", "y", "absent")))
    assert table.frame.to_dict("list") == {"x": [2], "unitprice": [3], "y": [4]}
    assert table.source.columns[1].header == "Unit Price"


def test_an_unquoted_separator_is_an_error_and_a_short_line_a_finding():
    with pytest.raises(DataError, match="line 3 has 4 fields"):
        read(CLEAN.replace("South", "Smith, J."))
    table = read(CLEAN.replace("2.25,4", "2.25"))
    assert values(table, "y") == [3, None, 7, 1]
    assert "line 3" in table.findings[0].message


def test_a_quotation_mark_cannot_swallow_rows():
    assert values(read('x,g\n1,"two\nlines"\n2,5" nail\n'), "g") == ["two\nlines", '5" nail']
    rows = "".join(f"{n},a\n" for n in range(300))
    with pytest.raises(DataError, match="line 302 opens a quotation mark"):
        read(f'x,g\n{rows}1,"open\n2,b\n3,c\n')


def test_findings_give_lines_and_words_but_no_cells():
    text = (
        "name,ssn,x,y\n,secret,kg,m\nsecret a,123-45,1,2\nsecret Total,123-46,2,3\nsecret b,123-47,3,4\n"
        "secret c,123-48,4,5\nSum,123-49,10,14\n"
    )
    table = read(text, Request(("x", "y")), skip_rows=[5])
    assert [found.facts for found in table.findings] == [
        {"rows": "5"},
        {"rows": "2"},
        {"rows": "7", "word": "Sum"},
        {"rows": "4", "word": "Total"},
    ]
    assert not any(cell in found.message for found in table.findings for cell in ("secret", "123"))


@pytest.mark.parametrize(("used", "example"), [(("x",), None), (("x", "name"), None), (("x", "city"), "München")])
def test_a_guessed_encoding_is_shown_only_on_labels_in_use(used, example):
    content = ("name,illness,city,x\n" + "José Müller,hépatite,München,1\n" * 9).encode("cp1252")
    (found,) = read(content, Request(used), id="name").findings
    assert (found.code, found.facts.get("example")) == ("encoding-guessed", example)
