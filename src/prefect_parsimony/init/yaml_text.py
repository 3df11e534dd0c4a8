"""Values as YAML that reads back as the same values."""

import json
import re


def scalar(text: str) -> str:
    """Text as YAML, quoted unless it is plainly safe."""
    is_plain = re.fullmatch(r"(?:[^\W\d]|\.\./)[\w./~+ -]*", text) and text == text.strip()
    if is_plain and text.lower() not in ("true", "false", "null", "yes", "no", "on", "off"):
        return text
    return as_json(text)


def as_json(value: object) -> str:
    return printable(json.dumps(value, ensure_ascii=False))


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else f"\\U{ord(character):08x}" for character in text)


def entry(keys: dict[str, object]) -> str:
    """One line of `candidates`. The key `#` is its comment."""
    pairs = (
        f"{key}: {scalar(value) if isinstance(value, str) else as_json(value)}"
        for key, value in keys.items()
        if key != "#"
    )
    return f"- {{{', '.join(pairs)}}}" + (f"  # {keys['#']}" if "#" in keys else "")
