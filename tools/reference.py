"""Write the manual's reference for the spec, the commands and the checks from the code.

python tools/reference.py
"""

import argparse
import contextlib
import io
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from prefect_parsimony import cli
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.checks import MEANINGS

DOCS = Path(__file__).parents[1] / "docs"
NOTICE = "<!-- Written by tools/reference.py from the code. Do not edit. -->"
Schema = dict[str, Any]

SPEC = """# The spec

A spec states a job, as a YAML file or as the same values in Python. Only `response` and `candidates` are required, an
unknown key is an error, and nothing in a spec runs as code. Between braces, quote a formula that holds a comma.

For completion in an editor, save [the schema](../spec.schema.json) and begin the file with
`# yaml-language-server: $schema=spec.schema.json`."""

SIZES = f"""## Sizes

Input past these sizes is refused before any fit.

- A table has up to {limits.TABLE_CELLS:,} cells, and a compressed file expands to at most {limits.EXPANDED_BYTES:,} \
bytes.
- A formula has up to {limits.FORMULA_TERMS:,} terms, and a design matrix {limits.DESIGN_COLUMNS:,} columns.
- A response has up to {limits.CLASSES} classes, each with {limits.FEWEST_ROWS_OF_A_CLASS} rows or more.
- A horizon has up to {limits.HORIZON:,} steps, and `by` makes up to {limits.SEGMENTS:,} segments.
- Entries and their grids make up to {limits.LISTED_CANDIDATES:,} candidates.
- `search: subsets` takes {limits.LEAST_SQUARES_SUBSETS:,} least-squares models, or {limits.OTHER_SUBSETS:,} others."""

COMMANDS = """# Commands

A source or a folder may also be an fsspec URL. `RUN` is a run's folder, such as
`runs/claims/20270131T060000.125Z-9f2c`, or, where it says so, a spec's folder such as `runs/claims`."""

CHECKS = """# Checks

Every finding has one of these codes, and the record says of each check whether it passed or was not run. A refused run
chooses no model, and its report lists all that is wrong. A candidate that fails stays in the record, and cannot win."""


def spec_schema() -> str:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        arguments = cli.build_parser().parse_args(["schema"])
        arguments.handler(arguments)
    return printed.getvalue()


def nested(schema: Any, key: str) -> Iterator[Any]:
    """Every value of this key, at any depth."""
    if isinstance(schema, dict) and key in schema:
        yield schema[key]
    elif isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from nested(part, key)


def key_line(name: str, key: Schema) -> str:
    text, default = key["description"], key.get("default")
    if choices := [choice for choices in nested(key, "enum") for choice in choices]:
        text += f" Values: {', '.join(f'`{choice}`' + ' (default)' * (choice == default) for choice in choices)}."
    # Where a description tells of a default, the schema has only a placeholder.
    elif (default or type(default) is int) and "By default" not in text:
        text += f" Default: `{default if isinstance(default, str) else json.dumps(default)}`."
    return f"- `{name}`: {text}"


def spec_sections(section: Schema, definitions: Schema, path: str = "", about: str = "") -> Iterator[str]:
    keys = section["properties"]
    inner = {name: definitions[ref.split("/")[-1]] for name, key in keys.items() for ref in nested(key, "$ref")}
    inner = {name: found for name, found in inner.items() if "properties" in found}
    yield from (f"## `{path}`", about) if path else ["## Top level"]
    yield "\n".join(key_line(name, key) for name, key in keys.items() if name not in inner)
    for name, found in inner.items():
        yield from spec_sections(found, definitions, f"{path}.{name}".lstrip("."), keys[name]["description"])


def spelling(action: argparse.Action) -> str:
    if not action.option_strings:
        return str(action.metavar)
    value = action.metavar or ("|".join(action.choices) if action.choices else action.dest.upper())
    return action.option_strings[0] + ("" if action.nargs == 0 else f" {value}")


def argument_lines(command: argparse.ArgumentParser) -> dict[argparse.Action, str]:
    return {action: f"- `{spelling(action)}`: {action.help}" for action in command._actions if action.dest != "help"}


def command_sections() -> Iterator[str]:
    by_task = cli.add_commands(argparse.ArgumentParser(prog="parsimony"))
    lines = {name: argument_lines(command) for commands in by_task.values() for name, command in commands.items()}
    uses = Counter(line for own in lines.values() for line in own.values())
    for task, commands in by_task.items():
        yield f"## {task.capitalize()}"
        for name, command in commands.items():
            needed = [each for each in lines[name] if each.required or not each.option_strings]
            usage = [spelling(each) if each.required else f"[{spelling(each)}]" for each in needed]
            shared = [
                f"`{each.option_strings[0]}`"
                for each, line in lines[name].items()
                if uses[line] > 2 and each not in needed
            ]
            yield f"### `{' '.join(['parsimony', name, *usage])}`"
            yield f"{command.description} It takes {', '.join(shared)}." if shared else str(command.description)
            yield "\n".join(line for line in lines[name].values() if uses[line] <= 2)
    yield from ("## Shared arguments", "\n".join(line for line, count in uses.items() if count > 2))
    yield from ("## Exit status", "\n".join(f"- {code:d}: {text}" for code, text in cli.EXIT_STATUSES.items()))


def page(*blocks: str) -> str:
    return "\n\n".join(filter(None, [*blocks, NOTICE])) + "\n"


def files() -> dict[Path, str]:
    printed = spec_schema()
    schema = json.loads(printed)
    checks = "\n".join(f"- `{code}`: {meaning}" for code, meaning in sorted(MEANINGS.items()))
    return {
        DOCS / "spec.schema.json": printed,
        DOCS / "reference" / "spec.md": page(SPEC, *spec_sections(schema, schema["$defs"]), SIZES),
        DOCS / "reference" / "commands.md": page(COMMANDS, *command_sections()),
        DOCS / "reference" / "checks.md": page(CHECKS, checks),
    }


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
