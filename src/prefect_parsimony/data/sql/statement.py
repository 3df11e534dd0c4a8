"""One SELECT of a table's columns and some results, with the steps between them hidden.

Each database has its own way to name a value within a row. PostgreSQL and SQLite would copy a named value into every
place that uses it, which can grow without bound, unless its subquery has an OFFSET.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from sqlglot import exp

from prefect_parsimony.data.sql.steps import Steps
from prefect_parsimony.data.sql.syntax import SOURCE, Syntax, Tree, call, identifier
from prefect_parsimony.data.sql.values import Inexpressible, Sql

MOST_OPERATIONS = 600_000
_MOST_COLUMNS = {"postgres": 1_600, "sqlite": 2_000}
_LONGEST_NAME = 63  # bytes, beyond which PostgreSQL cuts a name short


def select(table: Sequence[str], results: Mapping[str, Sql], dialect: str) -> str:
    """`table` has the parts of its name. Raises `Inexpressible` beyond the database's limits."""
    steps = Steps.of(results.values())
    if steps.size > MOST_OPERATIONS:
        raise Inexpressible(f"it would take {steps.size:,} operations, and the limit is {MOST_OPERATIONS:,}")
    _check_names(list(results), dialect)
    parts = dict(zip(("this", "db", "catalog"), map(identifier, reversed(table)), strict=False))
    source = exp.Table(**parts, alias=_alias(SOURCE))
    names = {value: f"parsimony_{at}" for at, value in enumerate(steps.last_use, start=1)}
    layout = {"postgres": _lateral, "duckdb": _nested, "sqlite": _correlated}[dialect]
    return str(layout(source, results, steps, names).sql(dialect=dialect, copy=False))


def _check_names(names: list[str], dialect: str) -> None:
    """DuckDB would rename one of two columns that differ only in letter case."""
    seen: dict[bytes, str] = {}
    for name in names:
        kept = name.encode()[:_LONGEST_NAME] if dialect == "postgres" else name.encode()
        if (other := seen.setdefault(kept.lower() if dialect == "duckdb" else kept, name)) != name:
            raise Inexpressible(f"{dialect} cannot tell the column {name} from {other}")


def _alias(name: str) -> Tree:
    return exp.TableAlias(this=identifier(name))


def _column(name: str, table: str | None = None) -> Tree:
    return exp.Column(this=exp.Identifier(this=name, quoted=False), table=identifier(table) if table else None)


def _named(syntax: Syntax, values: Sequence[Sql], names: Mapping[Sql, str]) -> list[Tree]:
    return [
        exp.Alias(this=syntax.written(each), alias=exp.Identifier(this=names[each], quoted=False)) for each in values
    ]


def _results(results: Mapping[str, Sql], written: Callable[[Sql], Tree]) -> list[Tree]:
    return [exp.Alias(this=written(value), alias=identifier(name)) for name, value in results.items()]


def _select(columns: list[Tree], source: Tree = None) -> Tree:
    found = exp.Select(expressions=columns)
    return found if source is None else found.from_(source, copy=False)


def _own_columns() -> Tree:
    return exp.Column(this=exp.Star(), table=identifier(SOURCE))


def _lateral(source: Tree, results: Mapping[str, Sql], steps: Steps, names: Mapping[Sql, str]) -> Tree:
    most = _MOST_COLUMNS["postgres"]
    if len(names) > most:
        raise Inexpressible(f"it would need {len(names):,} columns at once, and PostgreSQL allows {most:,}")
    homes = {value: f"step_{at}" for at, layer in enumerate(steps.layers, start=1) for value in layer}
    syntax = Syntax("postgres", {value: partial(_column, name, homes[value]) for value, name in names.items()})
    found = _select([_own_columns(), *_results(results, syntax.of)], source)
    for layer in steps.layers:
        step = exp.Subquery(this=_select(_named(syntax, layer, names)).offset(0, copy=False))
        found.append("joins", exp.Join(this=exp.Lateral(this=step, alias=_alias(homes[layer[0]])), kind="CROSS"))
    return found


def _nested(source: Tree, results: Mapping[str, Sql], steps: Steps, names: Mapping[Sql, str]) -> Tree:
    syntax = Syntax("duckdb", {value: partial(_column, name) for value, name in names.items()})
    for layer in steps.layers:
        source = exp.Subquery(this=_select([exp.Star(), *_named(syntax, layer, names)], source), alias=_alias(SOURCE))
    own = exp.Star(except_=list(map(_column, names.values())))
    return _select([own, *_results(results, syntax.of)], source)


def _correlated(source: Tree, results: Mapping[str, Sql], steps: Steps, names: Mapping[Sql, str]) -> Tree:
    """A subquery gives one value, so several results leave it as a JSON array, which keeps 15 digits."""
    syntax = Syntax("sqlite", {value: partial(_column, name) for value, name in names.items()})
    if not steps.layers:
        return _select([_own_columns(), *_results(results, syntax.of)], source)
    values = list(map(syntax.of, results.values()))
    inner = _select(values if len(values) == 1 else [call("JSON_ARRAY", call("JSON_ARRAY", *values))])
    before, kept, most = None, list[Sql](), _MOST_COLUMNS["sqlite"]
    for at, layer in enumerate(steps.layers):
        kept = [value for value in kept if steps.last_use[value] > at]
        if (count := len(kept) + len(layer)) > most:
            raise Inexpressible(f"it would need {count:,} columns at once, and SQLite allows {most:,}")
        step = _select([*map(syntax.of, kept), *_named(syntax, layer, names)], before)
        inner.with_(_alias(f"step_{at + 1}"), step.limit(1, copy=False).offset(0, copy=False), copy=False)
        before, kept = exp.Table(this=identifier(f"step_{at + 1}")), kept + layer
    subquery = exp.Subquery(this=inner.from_(before, copy=False))
    if len(values) == 1:
        return _select([_own_columns(), *_results(results, lambda _: subquery)], source)
    unpacked = [
        exp.Alias(
            this=call("JSON_EXTRACT", _column("value", "results"), syntax.literal(f"$[{at}]")), alias=identifier(name)
        )
        for at, name in enumerate(results)
    ]
    found = _select([_own_columns(), *unpacked], source)
    found.append(
        "joins", exp.Join(this=exp.Table(this=call("JSON_EACH", subquery), alias=_alias("results")), kind="CROSS")
    )
    return found
