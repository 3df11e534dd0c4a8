"""Tables for a reader, in Markdown and LaTeX. Numbers are rounded, and users' text is never read as markup."""

import re
from collections.abc import Callable, Mapping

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
_UNBROKEN = 36  # characters of a cell, beyond which its column's lines are broken
_MEASURE_COLUMNS = ("segment", "measure", "estimate", "low", "high", "constant")
_BREAKS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")
# A lone ~ or * between spaces, and an underscore inside a word, are no markup.
_MARKDOWN = re.compile(r"[\\`|\[\]$]|(?<! )[~*]|[~*](?! )|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},
    **{"\\": r"\textbackslash{}", "~": r"$\sim$", "^": r"\textasciicircum{}", "`": r"\textasciigrave{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"},
    **{"Δ": r"$\Delta$", "−": "$-$"},
}


def markdown(tables: Mapping[str, pd.DataFrame]) -> bytes:
    parts = []
    for name, table in tables.items():
        rows, to_the_right = _cells(name, table, _markdown_text)
        rows.insert(1, ["--:" if is_number else ":--" for is_number in to_the_right])
        parts.append("\n".join([f"## {_title(name)}", "", *(f"| {' | '.join(row)} |" for row in rows), ""]))
    return "\n".join(parts).encode()


def latex(tables: Mapping[str, pd.DataFrame]) -> bytes:
    parts = [r"% These tables need \usepackage{booktabs,longtable}."]
    for name, table in tables.items():
        rows, to_the_right = _cells(name, table, _latex_text)
        head, *body = (" & ".join(row) + r" \\" for row in rows)
        widths = (max(len(row[place]) for row in rows) for place in range(len(to_the_right)))
        columns = "".join(map(_latex_column, to_the_right, widths))
        top = [
            r"{\small",
            rf"\begin{{longtable}}{{{columns}}}",
            rf"\caption{{{_title(name)}}} \\",
            r"\toprule",
            head,
            r"\midrule",
        ]
        again = [r"\endfirsthead", r"\toprule", head, r"\midrule", r"\endhead"]
        parts.append("\n".join([*top, *again, *body, r"\bottomrule", r"\end{longtable}}", ""]))
    return "\n".join(parts).encode()


def rounded(value: float, decimals: int | None = None) -> str:
    """To four significant digits, unless `decimals` are given. A whole number loses none."""
    if decimals is not None:
        return f"{value:z.{decimals}f}"
    if value and not 1e-4 <= abs(value) < 1e12:
        return f"{value:.3e}"
    return f"{value:z.0f}" if abs(value) >= 1000 or value == round(value) else f"{value:#.4g}".rstrip(".")


def _cells(name: str, table: pd.DataFrame, escape: Callable[[str], str]) -> tuple[list[list[str]], list[bool]]:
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
    rows = [[escape(_BREAKS.sub(" ", cell)) for cell in row] for row in zip(*columns, strict=True)]
    return rows, [kind.kind in "iuf" for kind in table.dtypes]


def _for_a_journal(table: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that tell nothing apart, and without cross-validation if every candidate has a criterion."""
    right_sides = table["formula"].str.partition("~")[2].str.strip()
    unneeded = ["formula"] if all(map(str.endswith, table["model"], right_sides)) else []
    unneeded += ["family"] if table["family"].nunique() < 2 else []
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


def _latex_column(is_number: bool, width: int) -> str:
    return "r" if is_number else "l" if width <= _UNBROKEN else r"p{0.2\textwidth}"


def _latex_text(text: str) -> str:
    """Two hyphens would become a dash."""
    return re.sub("-(?=-)", "-{}", text.translate(str.maketrans(_LATEX)))
