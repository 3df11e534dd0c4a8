"""The red lines as pandera schemas. Each is run in full, so that all violations are reported together."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import pandas as pd
from pandera.pandas import Check, Column, DataFrameSchema

from prefect_parsimony.data.reading.table import stray_facts
from prefect_parsimony.data.sample import Stamp
from prefect_parsimony.schema.errors import nearest
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Facts, Finding
from prefect_parsimony.selection.validation.schemas import failures


def _broken(schema: DataFrameSchema, frame: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """By the name of each failed check, the rows of `frame` that fail it."""
    cases = failures(schema, frame)
    return {
        str(check): frame.loc[rows["index"].dropna().unique()] for check, rows in cases.groupby("check", sort=False)
    }


def candidate_lines(candidates: pd.DataFrame, response: str) -> Iterator[Finding]:
    """One row per candidate: `name`, `left` as typed, `left_is` (response, function or other), `leaks`, and
    `measure` (density, probability, or none without a likelihood)."""
    schema = DataFrameSchema(
        {
            "left_is": Column(
                checks=[
                    Check.not_equal_to("other", error="same-response"),
                    Check.not_equal_to("function", error="untransformed-response"),
                ]
            ),
            "leaks": Column(checks=Check.equal_to(False, error="response-leak")),
            "measure": Column(
                checks=Check(
                    lambda measure: (measure != "density") | (measure != "probability").all(), error="common-support"
                )
            ),
        }
    )
    probabilities = listing(candidates["name"][candidates["measure"] == "probability"])
    for code, rows in _broken(schema, candidates).items():
        facts: Facts = {"response": response, "left": listing(rows["left"]), "others": probabilities}
        yield finding("refusal", code, names=listing(rows["name"]), count=len(rows), **facts)


def presence_line(frame: pd.DataFrame, users: Mapping[str, list[str]], headers: Sequence[str]) -> Iterator[Finding]:
    """`users` gives, per needed column, the keys and candidates that name it."""
    needed = pd.DataFrame({"column": list(users)})
    schema = DataFrameSchema({"column": Column(checks=Check.isin([*frame.columns, None], error="missing-column"))})
    for rows in _broken(schema, needed).values():
        for column in rows["column"][:20]:
            facts: Facts = {"column": column, "names": listing(users[column]), "count": len(users[column])}
            close = nearest(column, headers)
            key = "missing-column.misspelt" if close else "missing-column"
            yield finding("refusal", key, nearest=close or "", headers=listing(headers, 12), **facts)


def stray_line(strays: Mapping[str, pd.Series]) -> Iterator[Finding]:
    schema = DataFrameSchema(
        {"stray": Column(checks=Check(pd.isna, ignore_na=False, error="mixed-column"), nullable=True)}
    )
    for column, cells in strays.items():
        for rows in _broken(schema, cells.astype(object).to_frame("stray")).values():
            yield finding("refusal", "mixed-column", **stray_facts(column, rows["stray"]))


def unique_line(code: str, column: str, keys: pd.Series, shown: pd.Series) -> Iterator[Finding]:
    """No two rows may share a key. `shown` is what a message quotes for a row."""
    schema = DataFrameSchema({"key": Column(checks=Check(lambda key: ~key.duplicated(), error=code))})
    for rows in _broken(schema, keys.to_frame("key")).values():
        examples = listing(shown[rows.index[:100]], 3)
        yield finding("refusal", code, column=column, count=len(rows), examples=examples, row=int(rows.index.min()) + 1)


def size_line(frame: pd.DataFrame, columns: Iterable[str]) -> Iterator[Finding]:
    schema = DataFrameSchema({"size": Column(checks=Check.ge(0, error="negative-size"), nullable=True)})
    for column in columns:
        for rows in _broken(schema, frame[column].to_frame("size")).values():
            yield finding("refusal", "negative-size", column=column, count=len(rows), row=int(rows.index.min()) + 1)


def identifier_line(factors: pd.DataFrame, rows: int) -> Iterator[Finding]:
    """One row per predictor: `name`, `levels` (0 for numbers), and whether it is the `declared` id."""
    few = Check(lambda levels: (levels < 20) | (levels < 0.9 * rows), error="id-as-predictor")
    undeclared = Check.equal_to(False, error="id-as-predictor.declared")
    schema = DataFrameSchema({"levels": Column(checks=few), "declared": Column(checks=undeclared)})
    for key, broken in _broken(schema, factors).items():
        for name, levels in zip(broken["name"], broken["levels"], strict=True):
            yield finding("refusal", key, column=name, levels=int(levels), rows=rows)


def within_max_dropped(share: float, most: float) -> bool:
    schema = DataFrameSchema({"share": Column(checks=Check.le(most + 1e-12, error="same-rows"))})
    return not _broken(schema, pd.DataFrame({"share": [share]}))


def stamp_lines(expected: Stamp, used: Iterable[tuple[str, Stamp]]) -> Iterator[Finding]:
    """After the fits: each one, named by its candidates, used exactly the validated rows and response values."""
    schema = DataFrameSchema(
        {
            "rows": Column(checks=Check.equal_to(expected.rows, error="same-rows.fitted")),
            "response": Column(checks=Check.equal_to(expected.response, error="same-response.fitted")),
        }
    )
    stamps = pd.DataFrame([(name, *stamp) for name, stamp in used], columns=["name", "rows", "response"])
    for key, rows in _broken(schema, stamps).items():
        yield finding("refusal", key, names=listing(rows["name"]), count=rows["name"].nunique())
