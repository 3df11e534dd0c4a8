"""One SELECT of a table's columns and some results, with the steps between them hidden.

Each database has its own way to name a value within a row. PostgreSQL and SQLite would copy a named value into every
place that uses it, which can grow without bound, unless its subquery has an OFFSET.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from sqlglot import exp
from sqlglot.generator import Generator

from prefect_parsimony.data.sql.steps import SqlSteps
from prefect_parsimony.data.sql.syntax import SOURCE, Syntax, Tree, call, identifier
from prefect_parsimony.data.sql.values import Inexpressible, Sql

MOST_OPERATIONS = 600_000
_MOST_COLUMNS = {"postgres": 1_664, "sqlite": 2_000}
_MOST_TO_READ = 5_000  # operations, up to which the statement is laid out for people
_MANY_THRESHOLDS = 5_000
_RESULTS = "results"
_LONGEST_NAME = 63  # bytes, beyond which PostgreSQL cuts a name short


def select(table: Sequence[str], results: Mapping[str, Sql], dialect: str) -> str:
    """`table` has the parts of its name. Raises `Inexpressible` beyond the database's limits."""
    steps = SqlSteps.of(results.values(), names_columns=dialect == "postgres")
    if steps.size > MOST_OPERATIONS:
        raise Inexpressible(f"it would take {steps.size:,} operations, and the limit is {MOST_OPERATIONS:,}")
    _check_names(list(results), dialect)
    parts = dict(zip(("this", "db", "catalog"), map(identifier, reversed(table)), strict=False))
    source = exp.Table(**parts, alias=_alias(SOURCE))
    names = {value: f"parsimony_{at}" for at, value in enumerate(steps.last_use, start=1)}
    if steps.layers:
        layout = {"postgres": _lateral, "duckdb": _nested, "sqlite": _correlated}[dialect]
        found = layout(source, results, steps, names)
    else:
        found = _select([_all_of(SOURCE), *_results(results, Syntax(dialect, {}).of)], source)
    return str(found.sql(dialect=dialect, copy=False, pretty=steps.size <= _MOST_TO_READ and _can_indent(found)))


def _can_indent(statement: Tree) -> bool:
    """sqlglot's layout would change a text that holds a line break, or its own mark for one."""
    texts = (each.name for each in statement.find_all(exp.Identifier, exp.Literal))
    return all(text.isprintable() and Generator.SENTINEL_LINE_BREAK not in text for text in texts)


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


def _all_of(table: str) -> Tree:
    return exp.Column(this=exp.Star(), table=identifier(table))


def _nested(source: Tree, results: Mapping[str, Sql], steps: SqlSteps, names: Mapping[Sql, str]) -> Tree:
    syntax = Syntax("duckdb", {value: partial(_column, name) for value, name in names.items()})
    for layer in steps.layers:
        source = exp.Subquery(this=_select([exp.Star(), *_named(syntax, layer, names)], source), alias=_alias(SOURCE))
    own = exp.Star(except_=list(map(_column, names.values())))
    return _select([own, *_results(results, syntax.of)], source)


def _in_steps(syntax: Syntax, steps: SqlSteps, names: Mapping[Sql, str], columns: list[Tree]) -> Tree:
    """A subquery of one row, which reads that of the source. Each step keeps only what later ones need."""
    found, before, kept, most = _select(columns), None, list[Sql](), _MOST_COLUMNS[syntax.dialect]
    for at, layer in enumerate(steps.layers):
        kept = [value for value in kept if steps.last_use[value] > at]
        if (count := len(kept) + len(layer)) > most:
            raise Inexpressible(f"it would need {count:,} columns at once, and {syntax.dialect} allows {most:,}")
        step = _select([*map(syntax.of, kept), *_named(syntax, layer, names)], before)
        found.with_(_alias(f"step_{at + 1}"), step.limit(1, copy=False).offset(0, copy=False), copy=False)
        before, kept = exp.Table(this=identifier(f"step_{at + 1}")), kept + layer
    return exp.Subquery(this=found.from_(before, copy=False))


def _lateral(source: Tree, results: Mapping[str, Sql], steps: SqlSteps, names: Mapping[Sql, str]) -> Tree:
    syntax = Syntax("postgres", {value: partial(_column, name) for value, name in names.items()})
    subquery = _in_steps(syntax, steps, names, _results(results, syntax.of))
    found = _select([_all_of(SOURCE), _all_of(_RESULTS)], source)
    found.append("joins", exp.Join(this=exp.Lateral(this=subquery, alias=_alias(_RESULTS)), kind="CROSS"))
    return found


def _correlated(source: Tree, results: Mapping[str, Sql], steps: SqlSteps, names: Mapping[Sql, str]) -> Tree:
    """A subquery gives one value, so several results leave it as a JSON array, which keeps 15 digits."""
    named = {value: partial(_column, name) for value, name in names.items()}
    syntax = Syntax("sqlite", named, hides_thresholds=steps.thresholds > _MANY_THRESHOLDS)
    values = list(map(syntax.of, results.values()))
    if len(values) == 1:
        return _select([_all_of(SOURCE), *_results(results, lambda _: _in_steps(syntax, steps, names, values))], source)
    array = _in_steps(syntax, steps, names, [call("JSON_ARRAY", call("JSON_ARRAY", *values))])
    unpacked = [
        exp.Alias(
            this=call("JSON_EXTRACT", _column("value", _RESULTS), syntax.literal(f"$[{at}]")), alias=identifier(name)
        )
        for at, name in enumerate(results)
    ]
    found = _select([_all_of(SOURCE), *unpacked], source)
    found.append("joins", exp.Join(this=exp.Table(this=call("JSON_EACH", array), alias=_alias(_RESULTS)), kind="CROSS"))
    return found
