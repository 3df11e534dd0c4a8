"""Numbers and labels as a reader sees them."""

import math
import re
import unicodedata
from itertools import accumulate

from prefect_parsimony.schema.record.basics import Score
from prefect_parsimony.schema.record.explanation import Quality

ABSENT = "–"
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_CUT_WORD = re.compile(r" \S{0,12}$")
_SIGN = re.compile(r" [-+−] ")
_QUOTED = re.compile(r'`[^`]*`|"[^"]*"')
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def fixed(value: float | None, decimals: int = 0) -> str:
    """With thousands separators and a true minus sign; in powers of ten where that would be too long."""
    if value is None:
        return ABSENT
    if abs(value) >= 1e10:
        return number(value, digits=3)
    return f"{round(value, decimals):z,.{max(decimals, 0)}f}".replace("-", "−")


def number(value: float | None, se: float | None = None, *, digits: int = 4) -> str:
    """Down to the second significant digit of `se`, or without one, to `digits` significant digits."""
    if value is None:
        return ABSENT
    if not value and not (se and 1e-5 <= se < 1e7):
        return "0"
    decimals, power = _precision(value, se, digits)
    return fixed(value / 10.0**power, decimals + power) + _times_ten(power)


def rounded(value: float, se: float | None = None) -> float:
    """The value that `number` prints."""
    return round(value, _precision(value, se, 4)[0]) if value else 0.0


def score(value: Score | None, like: float | None = None) -> str:
    """A mean and its standard error. Scores in one column share the digits of `like` while those mean something."""
    if value is None:
        return ABSENT
    if value.se <= 1e-7 * abs(value.mean):  # rounding noise, as of a constant in stratified folds
        return f"{number(value.mean)}\u00a0±\u00a00"
    se = like if like and like / 10 < value.se < 10 * like else value.se
    decimals, power = _precision(value.mean, se, 4)
    pair = "\u00a0±\u00a0".join(fixed(part / 10.0**power, decimals + power) for part in (value.mean, value.se))
    return f"({pair}){_times_ten(power)}" if power else pair


def amount(value: float | None, step: float = 0.0) -> str:
    """Three significant digits, or down to the second of `step`, and written out as people say it."""
    if value is None or not 1e-5 <= abs(value) < 1e13:
        return number(value, digits=3)
    decimals = max(2 - _magnitude(abs(value)), min(1 - _magnitude(step), 6 - _magnitude(abs(value))) if step else -13)
    if value == round(value) and decimals > 0:
        decimals = 0
    return f"{round(value, decimals):z,.{max(decimals, 0)}f}".replace("-", "−")


def headline(figure: Quality) -> str:
    if figure.measure == "right":
        return share(figure.value)
    decimals = {"auc": 2, "concordance": 2, "lift": 1}.get(figure.measure)
    return amount(figure.value) if decimals is None else fixed(figure.value, decimals)


def is_noise(gap: Score | None, loss: float) -> bool:
    """Whether a difference between losses of about this size is no more than rounding."""
    return gap is not None and max(abs(gap.mean), gap.se) <= 1e-7 * abs(loss)


def ratio(value: float | None) -> str:
    """With enough digits to tell it from 1."""
    return ABSENT if value is None else number(value, max(min(abs(value - 1), value / 10), 1e-6 * value) or None)


def change(value: float | None) -> str:
    """A ratio as a percentage change."""
    return ABSENT if value is None else f"{'+' if value > 1 else ''}{amount(100 * (value - 1))}%"


def percent(value: float | None) -> str:
    """A share, with a decimal or two where it is small."""
    if value is None or not 0 < abs(value) < 0.095:
        return share(value)
    return f"{fixed(100 * value, 1 if abs(value) >= 0.00095 else 3)}%"


def tick(value: float, step: float) -> str:
    """A mark on an axis, with just the digits that tell it from the next."""
    if abs(value) < step / 2:
        return "0"
    return number(value, digits=max(_magnitude(abs(value) * 1.001) - _magnitude(step * 1.001), 0) + 1)


def share(value: float | None) -> str:
    """A percentage that never rounds to none or to all."""
    if value is None:
        return ABSENT
    if 0 < value < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= value < 1 - 1e-12 else f"{value:z.0%}".replace("-", "−")


def p_value(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else fixed(value, 3)


def clip(label: object, width: int = 200) -> str:
    """At most `width` columns, a Chinese character taking two. The middle goes, since names differ at their ends.

    A sum of terms loses whole terms, and each that stays keeps its sign.
    """
    text = _CONTROLS.sub(" ", str(label))
    if len(_fitting(text, width)) == len(text):
        return text
    head, tail = _fitting(text, width * 3 // 5), _fitting(text[::-1], width * 2 // 5 - 3)
    signs = [sign.start() for sign in outside_brackets(_SIGN, text)]
    before, after = [at for at in signs if at <= len(head)], [at for at in signs if at + 1 >= len(text) - len(tail)]
    head = text[: before[-1]] if before else _CUT_WORD.sub("", head)
    if after:
        return f"{head} …{text[after[0] :]}"
    if signs and text[signs[-1] + 1] != "+":  # the end of a term that is taken away must not seem to be added
        return f"{head} {text[signs[-1] + 1]} …{tail[::-1][1:]}"
    return f"{head} … {_CUT_WORD.sub('', tail)[::-1]}"


def outside_brackets(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """The matches that lie in no parentheses, quotes or backticks."""
    text = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text)
    depths = list(accumulate((character == "(") - (character == ")") for character in text))
    return [match for match in pattern.finditer(text) if not depths[match.start()]]


def columns(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _fitting(text: str, width: int) -> str:
    for position, character in enumerate(text):
        width -= columns(character)
        if width < 0:
            return text[:position]
    return text


def _precision(value: float, se: float | None, digits: int) -> tuple[int, int]:
    """The decimals to show, and the power of ten to take out of a number that would be too long."""
    size = _magnitude(max(abs(value), se or 0))
    decimals = min(1 - _magnitude(se), 6 - size) if se else digits - 1 - size
    if size >= 7 or (decimals > 6 and size < -3):
        return decimals, size
    return decimals if se else max(decimals, 0), 0


def _magnitude(value: float) -> int:
    return max(math.floor(math.log10(value)), -300)


def _times_ten(power: int) -> str:
    return f"×10{str(power).translate(_RAISED)}" if power else ""
