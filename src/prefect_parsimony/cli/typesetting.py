"""Tables for a reader, in Markdown and LaTeX. Numbers are rounded, and users' text is never read as markup."""

import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

_CRITERIA = {"aic": "AIC", "aicc": "AICc", "bic": "BIC", "qaic": "QAIC", "qaicc": "QAICc", "qbic": "QBIC"}
_HEADERS = {
    **_CRITERIA,
    **{
        "k": "K",
        "loglik": "Log-lik.",
        "delta": "Δ",
        "cv": "CV loss",
    },
    **{"se": "SE", "sd": "SD", "df": "df", "p_value": "p", "low": "2.5%", "high": "97.5%", "cutoff": "Cut-off"},
    **{"cumulative_weight": "Cum. weight"},
}
_DECIMALS = dict.fromkeys((*_CRITERIA, "loglik", "delta"), 2) | {"weight": 3, "cumulative_weight": 3, "p_value": 3}
_LINE, _BETWEEN_COLUMNS = 345, 6  # points; the line is that of LaTeX's article, the narrowest in common use
_POINTS_PER_CHARACTER = {"small": 4.8, "footnotesize": 4.4, "scriptsize": 4.0}
_NARROWEST_WRAPPED = 24  # characters; smaller type reads better than a narrower column
_MEASURE_COLUMNS = ("segment", "measure", "estimate", "low", "high", "constant")
_BREAKS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")
# A lone ~ or * between spaces, and an underscore inside a word, are no markup.
_MARKDOWN = re.compile(r"[\\`|\[\]$]|(?<! )[~*]|[~*](?! )|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},
    **{"\\": r"\textbackslash{}", "~": r"$\sim$", "^": r"\textasciicircum{}", "`": r"\textasciigrave{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"},
    **{"_": r"\_\allowbreak{}", "−": "$-$", "≤": r"$\leq$", "≥": r"$\geq$", "≠": r"$\neq$", "≈": r"$\approx$"},
    **{"∞": r"$\infty$", "λ": r"$\lambda$", "Λ": r"$\Lambda$"},
    **{letter: f"$\\{unicodedata.name(letter).split()[-1].lower()}$" for letter in "αβγδεζηθικμνξπρστυφχψω"},
    **{letter: f"$\\{unicodedata.name(letter).split()[-1].title()}$" for letter in "ΓΔΘΞΠΣΦΨΩ"},
}


def markdown(tables: Mapping[str, pd.DataFrame]) -> bytes:
    parts = []
    for name, table in tables.items():
        cells, to_the_right = _cells(name, table)
        rows = [list(map(_markdown_text, row)) for row in cells]
        rows.insert(1, ["--:" if is_number else ":--" for is_number in to_the_right])
        parts.append("\n".join([f"## {_title(name)}", "", *(f"| {' | '.join(row)} |" for row in rows), ""]))
    return "\n".join(parts).encode()


def latex(tables: Mapping[str, pd.DataFrame]) -> bytes:
    parts = [_latex_table(name, table) for name, table in tables.items()]
    return "\n".join([r"% These tables need \usepackage{array,booktabs,longtable}.", *parts]).encode()


def rounded(value: float, decimals: int | None = None) -> str:
    """To four significant digits, unless `decimals` are given. A whole number loses none."""
    if decimals is not None:
        return f"{value:z.{decimals}f}"
    if value and not 1e-4 <= abs(value) < 1e12:
        return f"{value:.3e}"
    return f"{value:z.0f}" if abs(value) >= 1000 or value == round(value) else f"{value:#.4g}".rstrip(".")


def _cells(name: str, table: pd.DataFrame) -> tuple[list[list[str]], list[bool]]:
    """The header and the rows, and which columns hold numbers."""
    table = (_for_a_journal(table) if name == "candidates" else table).dropna(axis="columns", how="all")
    table = table.drop(columns=[key for key, column in table.items() if column.dtype == bool and not column.any()])
    columns, is_quasi = [], any(key.startswith("q") for key in _CRITERIA if key in table)
    for key, column in table.items():
        is_named_by_user = "measure" in table and key not in _MEASURE_COLUMNS
        header = (
            key if is_named_by_user else "Quasi-LL" if key == "loglik" and is_quasi else _HEADERS.get(key, _title(key))
        )
        decimals = None if is_named_by_user else _DECIMALS.get(key)
        cells = (_cell(value, decimals) for value in column)
        if key == "p_value" and decimals:
            cells = ("<0.001" if value < 0.001 else _cell(value, decimals) for value in column)
        columns.append([header, *cells])
    rows = [[_BREAKS.sub(" ", cell) for cell in row] for row in zip(*columns, strict=True)]
    return rows, [kind.kind in "iuf" for kind in table.dtypes]


def _for_a_journal(table: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that tell nothing apart, and without cross-validation if every candidate has a criterion.

    A name that does not give the model's terms is followed by them.
    """
    terms = table["formula"].fillna("").str.partition("~")[2].str.strip()
    names = [name if name.endswith(own) else f"{name}: {own}" for name, own in zip(table["model"], terms, strict=True)]
    table = table.assign(model=names)
    unneeded = ["formula", *(["family"] if table["family"].nunique() < 2 else [])]
    return table.drop(columns=[*unneeded, "cv_se", *(["cv", "status"] if (table["status"] == "ranked").all() else [])])


def _cell(value: object, decimals: int | None) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else ""
    return re.sub("^-", "−", rounded(value, decimals)) if isinstance(value, float) else str(value)


def _title(name: str) -> str:
    return name[:1].upper() + (name[1:] if " " in name else name[1:].replace("_", " "))


def _markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text).replace("&", "&amp;").replace("<", "&lt;")


class _Column(NamedTuple):
    header: list[str]
    """Its lines."""
    cells: list[str]
    is_number: bool

    @property
    def whole(self) -> int:
        """In characters, as is the next."""
        return max(len(text) + text.count("−") for text in (*self.header, *self.cells))  # a minus sign is wide

    @property
    def least(self) -> int:
        words = re.split("(?<=_)| ", " ".join([*self.header, *self.cells]))
        return self.whole if self.is_number else max(map(len, words))


def _latex_table(name: str, table: pd.DataFrame) -> str:
    """Where the columns fit in no type, the widest one's text gets a line of its own above each row."""
    (headers, *rows), to_the_right = _cells(name, table)
    columns = [
        _Column(header.split() if is_number else [header], [row[place] for row in rows], is_number)
        for place, (header, is_number) in enumerate(zip(headers, to_the_right, strict=True))
    ]
    above, widest = [""] * (1 + len(rows)), max(columns, key=lambda each: each.whole)
    if not _size(columns) and widest.whole > _NARROWEST_WRAPPED and len(columns) > 1:
        columns.remove(widest)
        across = rf"\addlinespace\multicolumn{{{len(columns)}}}{{@{{}}{_wrapped(1)}@{{}}}}"
        above = [f"{across}{{{_latex_text(text)}}} \\\\*\n" for text in (*widest.header, *widest.cells)]
    cells = ([_latex_header(each.header), *map(_latex_text, each.cells)] for each in columns)
    head, *body = (line + " & ".join(row) + r" \\" for line, *row in zip(above, *cells, strict=True))
    size = _size(columns) or "scriptsize"
    top = [
        rf"{{\{size}\setlength{{\tabcolsep}}{{{_BETWEEN_COLUMNS // 2}pt}}",
        rf"\begin{{longtable}}{{@{{}}{_alignments(columns, _POINTS_PER_CHARACTER[size])}@{{}}}}",
        rf"\caption{{{_title(name)}}} \\",
    ]
    heading = [r"\toprule", head, r"\midrule"]
    bottom = [r"\bottomrule", r"\end{longtable}}", ""]
    return "\n".join([*top, *heading, r"\endfirsthead", *heading, r"\endhead", *body, *bottom])


def _size(columns: list[_Column]) -> str | None:
    """The largest type in which they fit the line."""
    return next(
        (size for size, each in _POINTS_PER_CHARACTER.items() if _room(columns, each) >= _NARROWEST_WRAPPED), None
    )


def _room(columns: list[_Column], points: float) -> int:
    """The most characters at which text can be wrapped for the columns to fit the line."""
    limits = np.arange(_LINE)
    characters = sum(np.clip(limits, each.least, each.whole) for each in columns)
    return int(limits[characters * points + _BETWEEN_COLUMNS * (len(columns) - 1) <= _LINE].max(initial=0))


def _alignments(columns: list[_Column], points: float) -> str:
    room = _room(columns, points)
    return "".join(
        "r"
        if each.is_number
        else "l"
        if (own := max(room, each.least)) >= each.whole
        else _wrapped(own * points / _LINE)
        for each in columns
    )


def _wrapped(share: float) -> str:
    return rf">{{\raggedright\arraybackslash}}p{{{share:.3f}\linewidth}}"


def _latex_header(lines: list[str]) -> str:
    text = r"\\".join(map(_latex_text, lines))
    return rf"\begin{{tabular}}[b]{{@{{}}r@{{}}}}{text}\end{{tabular}}" if len(lines) > 1 else text


def _latex_text(text: str) -> str:
    """Two hyphens would become a dash, and two apostrophes or commas a quotation mark."""
    return re.sub(r"([-',])(?=\1)", r"\1{}", text.translate(str.maketrans(_LATEX)))
