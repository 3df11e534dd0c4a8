"""The allow-list: a function call in a formula becomes an expression tree, or an error."""

import ast
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError, suggestion
from prefect_parsimony.schema.formula import literals
from prefect_parsimony.schema.formula.expressions import (
    ELEMENTWISE,
    MANY_COLUMNS,
    NOT_AVAILABLE,
    SPLINES,
    Call,
    Column,
    Constant,
    Expression,
    columns_of,
    lagged,
)
from prefect_parsimony.schema.formula.survival import OTHER_SPECIALS
from prefect_parsimony.schema.formula.tokens import NAMED_NUMBERS, Token, spell

# The literal arguments that each function takes after its columns, in R's order.
_OPTIONS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("I", "C", "factor", "as.factor", *ELEMENTWISE, "center", "is.na", "ifelse"), ()),
    "log": ("base",),
    "pmin": ("na.rm",),
    "pmax": ("na.rm",),
    "relevel": ("ref",),
    "strata": (),
    "cut": ("breaks", "labels", "include.lowest", "right", "dig.lab", "ordered_result"),
    "scale": ("center", "scale"),
    "poly": ("degree", "raw"),
    "ns": ("df", "knots", "Boundary.knots"),
    "bs": ("df", "knots", "degree", "Boundary.knots"),
    "s": ("k",),
    "lag": ("k",),
    "lags": ("k",),
    **dict.fromkeys(("trend", "month", "weekday"), ()),
    "fourier": ("period", "K"),
}
_FACTORS = ("C", "factor", "as.factor", "relevel", "strata")
_CUT_DEFAULTS = {"include.lowest": False, "right": True, "dig.lab": 3}
# R's operators in Python's spelling, chosen so that precedence carries over.
_RESPELLED = {"^": "**", "&": "and", "&&": "and", "|": "or", "||": "or", "!": "not", "%%": "%", "%/%": "//"}
_RESPELLED["%in%"] = "@"
_OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.Mod: "%%", ast.FloorDiv: "%/%"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.And: "&", ast.Or: "|"},
}
_MOST_NODES = 5_000
_MOST_LEVELS = 150


def read_call(tokens: list[Token]) -> Expression:
    """The expression of one factor, such as `poly(log(x), 2)`."""
    reader = _Reader(tokens)
    source = " ".join(reader.alias(position) for position in range(len(tokens)))
    try:
        tree = ast.parse(source, mode="eval")
        expression = reader.expression(tree.body, 0, whole=True)
    except (SyntaxError, RecursionError, MemoryError):
        raise reader.error("this is not a valid expression") from None
    if not columns_of(expression):
        raise reader.error("this holds no column. A column named pi, Inf, NA, TRUE or FALSE goes in backticks")
    return expression


def _regrouped(node: ast.expr) -> ast.expr:
    """R binds %%, %/% and %in% tighter than * and /, so `a * b %% c` is `a * (b %% c)`."""
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod | ast.FloorDiv | ast.MatMult)):
        return node
    bracketed = node.left.col_offset != node.col_offset
    left = node.left if bracketed else _regrouped(node.left)
    if bracketed or not (isinstance(left, ast.BinOp) and isinstance(left.op, ast.Mult | ast.Div)):
        return node
    return ast.BinOp(left.left, left.op, ast.BinOp(left.right, node.op, node.right, col_offset=-1), col_offset=-1)


@dataclass
class _Reader:
    tokens: list[Token]
    nodes: int = field(default=0, init=False)

    def error(self, cause: str) -> SpecError:
        return SpecError(f"in {spell(self.tokens)[:200]}, {cause}{'' if cause.endswith(('.', '?')) else '.'}")

    def alias(self, position: int) -> str:
        """Python parses only stand-ins, so no name or text of the user's can mean anything to it."""
        token = self.tokens[position]
        if token.text in ("**", "*") and self.tokens[position - 1].text in ("(", ","):
            raise self.error("this is not a valid expression")
        return _RESPELLED.get(token.text, token.text) if token.kind == "symbol" else f"t{position}"

    def token(self, alias: str) -> Token:
        return self.tokens[int(alias[1:])]

    def expression(self, node: ast.expr, level: int, *, whole: bool = False) -> Expression:
        self.nodes += 1
        if level > _MOST_LEVELS or self.nodes > _MOST_NODES:
            raise self.error("the expression is too long")

        def inner(*nodes: ast.expr) -> tuple[Expression, ...]:
            return tuple(self.expression(child, level + 1) for child in nodes)

        match node:
            case ast.Name(alias):
                return self.leaf(self.token(alias))
            case ast.UnaryOp(ast.UAdd(), operand):
                return inner(operand)[0]
            case ast.UnaryOp(ast.USub(), operand):
                return Call("-", (Constant(0.0), *inner(operand)))
            case ast.UnaryOp(ast.Not(), operand):
                return Call("!", inner(operand))
            case ast.BinOp(_, ast.Mod() | ast.FloorDiv() | ast.MatMult(), _) if (
                regrouped := _regrouped(node)
            ) is not node:
                return self.expression(regrouped, level)
            case ast.BinOp(left, ast.MatMult(), choices):
                return Call("|", tuple(Call("==", inner(left, item)) for item in self.items(choices)))
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]) if (
                type(operator) in _OPERATORS
            ):
                return Call(_OPERATORS[type(operator)], inner(left, right))
            case ast.BoolOp(connective, operands):
                return Call(_OPERATORS[type(connective)], inner(*operands))
            case ast.Call(ast.Name(alias), _, _):
                return self.call(self.token(alias).text, node, level, whole)
        raise self.error("only columns, numbers, arithmetic, comparisons and the listed functions are allowed")

    def leaf(self, token: Token) -> Expression:
        if token.kind == "number":
            return Constant(float(token.text))
        if token.kind == "text":
            return Constant(token.text[1:-1])
        if token.text == "NA":
            return NOT_AVAILABLE
        return Constant(NAMED_NUMBERS[token.text]) if token.text in NAMED_NUMBERS else Column(token.column)

    def call(self, function: str, node: ast.Call, level: int, whole: bool) -> Expression:
        if function == "offset":
            raise self.error("offset() is not a term. Declare the column as `exposure`, and it applies to all")
        if function in OTHER_SPECIALS:
            raise self.error(OTHER_SPECIALS[function])
        if function == "strata" and len(node.args) > 1:
            raise self.error("strata() takes one column. Write strata(a) + strata(b) for their combinations")
        if function not in _OPTIONS:
            known = " ".join(_OPTIONS)
            raise self.error(f"{function}() is not allowed.{suggestion(function, _OPTIONS)} The functions are {known}")
        if function == "ifelse":
            given = self.matched(("test", "yes", "no"), node.args, node.keywords)
            if given is None or len(given) < 3:
                raise self.error("ifelse() takes test, yes and no")
            return Call(function, tuple(self.expression(given[name], level + 1) for name in ("test", "yes", "no")))
        if not node.args:
            raise self.error(f"{function}() needs a column")
        if function in (*MANY_COLUMNS, *_FACTORS, "month", "weekday") and not whole:
            raise self.error(f"{function}() must be the outermost function of its term")
        if function == "s":
            node = self.without_basis(node)
        subject = self.expression(
            node.args[0], level + 1, whole=whole and function in ("I", "lag", "relevel", "strata")
        )
        subjects = (subject, *self.further_subjects(function, node.args[1:], level + 1))
        options = self.options(function, node.args[len(subjects) :], node.keywords)
        if function in ("poly", "cut", *SPLINES) and not columns_of(subject):
            raise self.error(f"{function}() needs a column")
        match function:
            case "relevel":
                return self.relevel(subject, options)
            case "cut":
                return self.cut(subject, options)
            case "pmin" | "pmax" if not options.get("na.rm"):
                return Call(function, subjects)
            case "poly" if (
                math.comb(options.get("degree", 1) + len(subjects), len(subjects)) > limits.BASIS_COLUMNS + 1
            ):
                raise self.error(f"the limit is {limits.BASIS_COLUMNS} columns. Lower the degree")
            case "s":
                return Call("s", (subject,), (("k", self.basis_size(options.get("k", 10))),))
            case "I":
                return subject
            case "C" | "factor" | "as.factor":
                return Call("factor", (subject,))
            case "strata" if isinstance(subject, Call) and subject.function in MANY_COLUMNS:
                raise self.error(f"{subject.function}() must be the outermost function of its term")
            case "strata":
                return Call("factor", (subject,), (("strata", True),))
            case "center":
                return Call("scale", (subject,), (("scale", False),))
            case "log" if options:
                return Call("/", (Call("log", (subject,)), Call("log", (Constant(options["base"]),))))
            case "lag" | "lags":
                steps = options.get("k", 1)
                self.nodes += len(columns_of(subject)) * (steps if function == "lags" else 0)
                if self.nodes > _MOST_NODES:
                    raise self.error("the expression is too long")
                if function == "lag" or steps == 1:
                    return lagged(subject, steps)
                return Call("lags", tuple(lagged(subject, step) for step in range(1, steps + 1)))
        return Call(function, subjects, tuple(sorted(options.items())))

    def without_basis(self, smooth: ast.Call) -> ast.Call:
        """mgcv's `bs = "cr"` names the only basis there is."""
        basis = [each for each in smooth.keywords if each.arg and self.token(each.arg).text == "bs"]
        if any(self.expression(each.value, 0) != Constant("cr") for each in basis):
            raise self.error('s() has only the basis bs = "cr"')
        if any(columns_of(self.expression(each, 0)) for each in smooth.args[1:]):
            raise self.error("s() takes one column. Give each its own smooth")
        return ast.Call(smooth.func, smooth.args, [each for each in smooth.keywords if each not in basis])

    def further_subjects(self, function: str, nodes: list[ast.expr], level: int) -> list[Expression]:
        """pmin() and pmax() take any number, and poly() further variables up to its degree."""
        if function not in ("pmin", "pmax", "poly"):
            return []
        expressions = (self.expression(node, level) for node in nodes)
        return list(takewhile(columns_of, expressions) if function == "poly" else expressions)

    def relevel(self, subject: Expression, options: dict[str, Any]) -> Expression:
        if "ref" not in options:
            raise self.error('relevel() needs the reference, as in ref = "north"')
        if isinstance(subject, Call) and subject.function in MANY_COLUMNS:
            raise self.error(f"{subject.function}() must be the outermost function of its term")
        if isinstance(subject, Call) and subject.function == "factor" and not subject.options:
            (subject,) = subject.arguments
        return Call("factor", (subject,), (("ref", options["ref"]),))

    def cut(self, subject: Expression, options: dict[str, Any]) -> Expression:
        """Given breaks follow x as arguments. Ordered levels span what plain ones do, so `ordered_result` is moot."""
        if (breaks := options.pop("breaks", None)) is None:
            raise self.error("cut() needs breaks, as in c(0, 18, 65, Inf), or a number of intervals")
        options.pop("ordered_result", None)
        intervals = breaks if isinstance(breaks, int) else len(breaks) - 1
        if options.get("labels") and len(options["labels"]) != intervals:
            raise self.error(f"the breaks make {intervals} intervals, so there must be as many labels")
        own = {name: value for name, value in options.items() if value != _CUT_DEFAULTS.get(name)}
        if isinstance(breaks, int):
            own["intervals"], breaks = breaks, ()
        return Call("cut", (subject, *map(Constant, breaks)), tuple(sorted(own.items())))

    def basis_size(self, k: int) -> int:
        if not 3 <= k <= limits.BASIS_COLUMNS:
            raise self.error(f"k must be a whole number from 3 to {limits.BASIS_COLUMNS}")
        return k

    def matched(
        self, names: tuple[str, ...], positional: list[ast.expr], keywords: list[ast.keyword]
    ) -> dict[str, ast.expr] | None:
        """As R matches arguments: by name, and then the rest in order. None if any is left over."""
        given = {self.token(str(keyword.arg)).text: keyword.value for keyword in keywords}
        given |= dict(zip([name for name in names if name not in given], positional, strict=False))
        return given if len(given) == len(positional) + len(keywords) and set(given) <= set(names) else None

    def options(self, function: str, positional: list[ast.expr], keywords: list[ast.keyword]) -> dict[str, Any]:
        names = _OPTIONS[function]
        if (given := self.matched(names, positional, keywords)) is None:
            raise self.error(f"{function}() takes a column{''.join(f', {name}' for name in names)} and nothing else")
        options = {name: self.literal(name, value) for name, value in given.items()}
        if "df" in options and "knots" in options:
            raise self.error("give df or knots, not both")
        if function == "bs" and options.get("df", math.inf) < options.get("degree", 3):
            raise self.error(f"df must be at least the degree, {options.get('degree', 3)}")
        return options

    def items(self, node: ast.expr) -> list[ast.expr]:
        """The members of c(...) or [...]; anything else stands alone."""
        match node:
            case ast.Call(ast.Name(alias), [_, *_] as items, []) if self.token(alias).text == "c":
                return list(items)
            case ast.List([_, *_] as items):
                return list(items)
        return [node]

    def literal(self, name: str, node: ast.expr) -> Any:
        values = self.plain_values(name, node)
        with self.placing_errors():
            return literals.checked(name, values)

    def plain_values(self, name: str, node: ast.expr) -> list[literals.Plain]:
        if (items := self.items(node)) != [node]:
            return [value for item in items for value in self.plain_values(name, item)]
        match node:
            case ast.Call(ast.Name(alias), positional, keywords) if self.token(alias).text == "seq":
                given = self.matched(("from", "to", "by", "length.out"), positional, keywords) or {}
                numbers = {key: self.literal(key, value) for key, value in given.items()}
                with self.placing_errors():
                    return literals.sequence(numbers)
            case ast.Call(ast.Name(alias)) if self.token(alias).text == "quantile":
                raise self.error(f"{name} must be written as plain values, since quantile() is not allowed")
        match self.expression(node, 0):
            case Constant(value):
                return [value]
            case Call("-", (Constant(0.0), Constant(float(value)))):
                return [-value]
            case Column("T" | "F" as letter) if name in (*literals.SWITCHES, "labels"):
                return [float(letter == "T")]
        raise self.error(str(literals.not_plain(name)))

    @contextmanager
    def placing_errors(self) -> Iterator[None]:
        try:
            yield
        except SpecError as error:
            raise self.error(str(error)) from None
