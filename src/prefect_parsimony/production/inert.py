"""Text that a spreadsheet would run as a formula gets a leading apostrophe, in a way that can be undone."""

import pyarrow as pa
import pyarrow.compute as pc

_SPACE = r"[\s\p{Z}\x0b\x1c-\x1f\x85]*"
_FORMULA = rf"^'*{_SPACE}[-+=@]"
_NUMBER = rf"^'*{_SPACE}[+-][\d\s.,'%]*(?:[eE][+-]?\d+)?$"  # a sign starts a formula only if more than this follows


def inert(text: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(_are_formulas(text), pc.binary_join_element_wise("'", text, ""), text)


def as_given(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """The reverse of `inert`."""
    return pc.if_else(pc.and_(pc.starts_with(text, "'"), _are_formulas(text)), pc.utf8_slice_codeunits(text, 1), text)


def _are_formulas(text: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.and_not(pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _NUMBER))
