"""Which values a statement names and works out once, and in what order."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from prefect_parsimony.data.sql.values import Sql

# In operations. A large statement repeats more, since its names could outnumber the columns that a database allows.
_SMALL, _MOST_REPEATED, _LARGE_STATEMENT = 4, 32, 2_000
_READING = {"as number": 4, "as days": 8, "as text": 8}
_DEEPEST = 56  # entries on the parser's stack, of which SQLite has 100 before version 3.46
_NESTING = {"case": 6, "switch": 6, "and": 5, "or": 5, "as number": 12, "as days": 20, "as text": 12, "indicator": 4}


@dataclass(frozen=True, eq=False)
class SqlSteps:
    layers: list[list[Sql]]
    """The named values. Each needs only those of earlier layers."""
    last_use: dict[Sql, int]
    """By named value, the last layer that needs it. The results come after the last one."""
    size: int
    """Of the whole statement, in operations."""
    thresholds: int
    """The distinct comparisons with a number."""

    @classmethod
    def of(cls, results: Iterable[Sql], *, names_columns: bool) -> "SqlSteps":
        """PostgreSQL counts each mention of the table's own columns in a subquery against its limit on columns."""
        results = list(results)
        order = _in_order(results)
        uses = Counter([*results, *(argument for value in order for argument in value.arguments)])
        size, nesting, after, named = dict[Sql, int](), dict[Sql, int](), dict[Sql, int](), dict[Sql, int]()
        written, most = 0, _MOST_REPEATED if len(order) > _LARGE_STATEMENT else 2 * _SMALL
        for value in order:
            parts = value.arguments
            size[value] = _READING.get(value.operation, 1) + sum(size[part] for part in parts)
            nesting[value] = _nesting(value, [nesting[part] for part in parts])
            after[value] = max((after[part] for part in parts), default=0)
            is_repeated = size[value] > _SMALL and (uses[value] - 1) * size[value] > most
            is_repeated = is_repeated or (names_columns and value.operation == "column")
            if value.operation != "guarded" and (is_repeated or nesting[value] > _DEEPEST):
                named[value], written = after[value], written + size[value]
                size[value], nesting[value], after[value] = 1, 0, after[value] + 1
        layers: list[list[Sql]] = [[] for _ in range(max(named.values(), default=-1) + 1)]
        for value, layer in named.items():
            layers[layer].append(value)
        last_use = dict.fromkeys(results, len(layers))
        for value in reversed(order):
            for part in value.arguments:
                last_use[part] = max(last_use.get(part, 0), named.get(value, last_use[value]))
        written += sum(size[each] for each in results)
        return cls(layers, {value: last_use[value] for value in named}, written, sum(map(is_threshold, order)))


def is_threshold(value: Sql) -> bool:
    return value.operation in ("<=", ">") and value.arguments[1].operation == "number"


def _nesting(value: Sql, parts: list[int]) -> int:
    if not parts:
        return 0
    if value.operation in ("+", "-", "*", "/"):
        return max(parts[0] + 1, max(parts[1:]) + 3) + 3 * (len(parts).bit_length() // 5)
    return max(parts) + _NESTING.get(value.operation, 5)


def _in_order(results: list[Sql]) -> list[Sql]:
    """Each value once, after its arguments."""
    done: dict[Sql, None] = {}
    waiting = [(value, False) for value in reversed(results)]
    while waiting:
        value, is_ready = waiting.pop()
        if is_ready:
            done[value] = None
        elif value not in done:
            waiting += [(value, True), *((argument, False) for argument in reversed(value.arguments))]
    return list(done)
