"""Formula text as tokens."""

import math
import re
from typing import NamedTuple

from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError

_LETTER = r"(?:[^\W\d]|[^\x00-\x7f\s])"
_NAME = rf"(?:{_LETTER}|\.(?={_LETTER}))(?:{_LETTER}|[\d.])*"
_TOKEN = re.compile(
    rf"""\s*(?:(?P<quoted>`[^`]+`)|(?P<text>"[^"]*"|'[^']*')|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<name>{_NAME})|(?P<symbol>%in%|%%|%/%|\*\*|[<>=!]=|&&|\|\||[-+*/^:~(),.<>=!&|\[\]])|(?P<other>\S))""",
    re.VERBOSE,
)
NAMED_NUMBERS = {"pi": math.pi, "TRUE": 1.0, "FALSE": 0.0, "True": 1.0, "False": 0.0, "Inf": math.inf}
# What a Chinese keyboard types for the signs of a formula.
_WIDE = str.maketrans("～＋－＊／：（），＾−", "~+-*/:(),^-")


class Token(NamedTuple):
    kind: str
    text: str
    spaced: bool

    @property
    def column(self) -> str:
        return self.text.strip("`")


def tokenise(formula: str) -> list[Token]:
    if len(formula) > limits.FORMULA_CHARACTERS:
        raise SpecError(f"it has {len(formula):,} characters; the limit is {limits.FORMULA_CHARACTERS:,}.")
    pieces = re.split(r"""(`[^`]+`|"[^"]*"|'[^']*')""", formula.strip())
    plain = "".join(piece if index % 2 else piece.translate(_WIDE) for index, piece in enumerate(pieces))
    tokens, depth = [], 0
    for match in _TOKEN.finditer(plain):
        kind = str(match.lastgroup)
        text = match[kind]
        if kind == "other":
            hint = "`$key` needs that key under `grid`" if text == "$" else "Put an unusual column name in backticks"
            raise SpecError(f"{text!r} cannot stand in a formula. {hint}.")
        depth += (text == "(") - (text == ")")
        if depth > limits.FORMULA_DEPTH:
            raise SpecError(f"it is nested more than {limits.FORMULA_DEPTH} brackets deep.")
        if depth < 0:
            break
        tokens.append(Token(kind, text, match.start(kind) > match.start()))
    if depth:
        raise SpecError("its brackets do not pair up. In YAML, quote a formula that holds a comma.")
    return tokens


def spell(tokens: list[Token]) -> str:
    """The tokens as they were typed, with runs of white space folded."""
    return "".join(" " * token.spaced + token.text for token in tokens).strip()


def quote(column: str) -> str:
    """A column's name as a formula must spell it."""
    is_plain = re.fullmatch(_NAME, column) and column == column.translate(_WIDE)
    return column if is_plain and column not in (*NAMED_NUMBERS, "NA") else f"`{column}`"
