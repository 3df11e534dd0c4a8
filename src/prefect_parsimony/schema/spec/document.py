"""YAML text to plain values, within the limits on size and nesting."""

from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events

from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError


def read_document(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            content = file.read(limits.SPEC_BYTES + 1)
    except (OSError, ValueError) as error:
        raise SpecError(f"Cannot read the spec {path}: {getattr(error, 'strerror', error)}.") from None
    if len(content) > limits.SPEC_BYTES:
        raise SpecError(f"{path} is larger than the {limits.SPEC_BYTES:,} bytes that a spec may have.")
    try:
        _check_extent(content)
        return YAML(typ="safe", pure=True).load(content)
    except SpecError:
        raise
    except Exception as error:  # the loader raises errors of many kinds for odd tags and escapes
        # The parser's own message quotes the line, which may hold a credential.
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        cause = str(getattr(error, "problem", None) or getattr(error, "reason", error)).split(" with value")[0]
        raise SpecError(
            f"{path} is not valid YAML{place}: {cause}. Save it as UTF-8, indent with spaces, "
            "and quote a formula that holds a comma or a backtick."
        ) from None


def _check_extent(content: bytes) -> None:
    """Measure the document as it would be with its aliases expanded, without expanding them."""
    values = 0
    anchors: dict[str | None, tuple[int, int]] = {}
    opened: list[tuple[str | None, int]] = []
    deepest = [0]
    for event in YAML(typ="safe", pure=True).parse(content):
        if isinstance(event, events.CollectionStartEvent):
            opened.append((event.anchor, values))
            anchors[event.anchor] = (limits.SPEC_VALUES, 0)  # an alias to an open anchor never ends
            deepest.append(len(opened))
            values += 1
        elif isinstance(event, events.CollectionEndEvent):
            anchor, start = opened.pop()
            depth = deepest.pop()
            anchors[anchor] = (values - start, depth - len(opened))
            deepest[-1] = max(deepest[-1], depth)
        elif isinstance(event, events.AliasEvent):
            size, height = anchors.get(event.anchor, (1, 0))
            values += size
            deepest[-1] = max(deepest[-1], len(opened) + height)
        elif isinstance(event, events.ScalarEvent):
            size = 1 + len(event.value) // 100
            anchors[event.anchor] = (size, 0)
            values += size
        if values > limits.SPEC_VALUES:
            raise SpecError(f"The spec has more than {limits.SPEC_VALUES:,} values once its aliases are expanded.")
        if deepest[-1] > limits.SPEC_DEPTH:
            raise SpecError(f"The spec is nested more than {limits.SPEC_DEPTH} levels deep.")
