"""Months and quarters as other languages name them."""

import re
import unicodedata

import pandas as pd

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

# In German, French, Spanish, Italian, Portuguese and Dutch, without accents, unless they begin as in English.
_OTHER_NAMES = (
    "ene enero gen gennaio",
    "fev fevr fevrier fevereiro",
    "mrz maerz maart mrt",
    "avr avril abr abril",
    "mai maio mag maggio mei",
    "juin giu giugno",
    "juil juill juillet lug luglio",
    "aout aou ago agosto",
    "set setembro settembre setiembre",
    "okt oktober ott ottobre out outubro",
    "",
    "dez dezember dezembro dic diciembre dicembre",
)
_ENGLISH = {name: month for month, names in zip(MONTHS, _OTHER_NAMES, strict=True) for name in names.split()}
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}
_ENGLISH |= {"de": ""} | {numeral: f"q{number}" for numeral, number in _ROMAN.items()}
_CHINESE = {numeral: str(at) for at, numeral in enumerate([*"一二三四五六七八九十", "十一", "十二"], 1)}


def in_english(text: pd.Series) -> pd.Series:
    """In lower case, with `mar` for März, `3月` for 三月 and `2020 q3` for 2020 III."""
    text = text.str.lower()
    has_words = text.str.contains(r"[^-/.,:0-9 ]")
    return text.mask(has_words, text[has_words].map(_translated).astype("str"))


def _translated(cell: str) -> str:
    cell = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", cell)))
    if cell in _ROMAN:  # without a year, it may as well be a stage or a class
        return _ROMAN[cell]
    cell = re.sub("(十[一二]?|[一二三四五六七八九])(?=[月季])", lambda numeral: _CHINESE[numeral[0]], cell)
    return re.sub("[a-z]+", lambda word: _ENGLISH.get(word[0], word[0]), cell)
