"""A formula or a term as a reader wants it, where the levels are named beside it."""

import re

_PIECE = re.compile(r"""`[^`]*`|"[^"]*"|'[^']*'|[\w.]*\(|[,)]""")


def without_relevel(text: str) -> str:
    return _first_arguments(text, {"relevel(": ("", "")})


def plain(text: str) -> str:
    """With no `relevel(...)` around a column, and no breaks inside `cut(...)`."""
    return _first_arguments(text, {"relevel(": ("", ""), "cut(": ("cut(", ")")})


def _first_arguments(text: str, around: dict[str, tuple[str, str]]) -> str:
    """Each of these calls gives way to its first argument, between the two strings. One that never closes stays."""
    if not any(call in text for call in around):
        return text
    calls, arguments, end = list[str](), [[""]], 0
    for piece in _PIECE.finditer(text):
        arguments[-1][-1] += text[end : piece.start()]
        end = piece.end()
        if piece[0].endswith("("):
            calls.append(piece[0])
            arguments.append([""])
        elif piece[0] == "," and calls:
            arguments[-1].append("")
        elif piece[0] == ")" and calls:
            call, own = calls.pop(), arguments.pop()
            arguments[-1][-1] += own[0].join(around[call]) if call in around else f"{call}{','.join(own)})"
        else:
            arguments[-1][-1] += piece[0]
    return "".join(call + ",".join(own) for call, own in zip(["", *calls], arguments, strict=True)) + text[end:]
