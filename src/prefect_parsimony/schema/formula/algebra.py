"""What + - : * / ^ and %in% do to terms in R, on the syntax tree of formulaic's parser.

formulaic's own expansion differs from R's for %in% and for an intercept inside brackets, and has no bound on its work.
"""

from copy import copy
from typing import Any

from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser, DefaultOperatorResolver

from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError

Product = frozenset[str]
_MOST_PRODUCTS = 300_000


class _Operators(DefaultOperatorResolver):
    @property
    def operators(self) -> list[Any]:
        operators = [copy(operator) for operator in super().operators]
        precedence = {operator.symbol: operator.precedence for operator in operators}
        for operator in operators:
            if operator.symbol == "in":
                operator.precedence = (precedence["*"] + precedence[":"]) // 2
        return operators


def multiply_out(text: str, names: set[str]) -> tuple[list[Product], bool]:
    """The terms of a right-hand side, each as a set of `names`, and whether it has an intercept."""
    expansion = _Expansion(names)
    try:
        tree = DefaultFormulaParser(operator_resolver=_Operators(), include_intercept=False).get_ast(text)
        return expansion.terms(tree, True), expansion.intercept
    except RecursionError:
        raise SpecError("too many terms follow one another. Use `.`, or gather them in brackets.") from None
    except (FormulaicError, ValueError, AttributeError, IndexError):
        raise SpecError(
            "the terms are not joined in a valid way. Check for a stray sign or number; arithmetic goes inside I()."
        ) from None


def too_many_terms() -> SpecError:
    return SpecError(f"it expands to more than {limits.FORMULA_TERMS:,} terms. Ask for fewer interactions.")


def _is_sum(node: Any) -> bool:
    return hasattr(node, "operator") and node.operator.symbol == "+" and len(node.args) == 2


class _Expansion:
    def __init__(self, names: set[str]) -> None:
        self.names, self.intercept, self.work = names, True, 0

    def terms(self, node: Any, added: bool) -> list[Product]:
        """`added` is false inside what a minus removes. The last mention of the intercept settles it."""
        if not hasattr(node, "operator"):
            if node.token in self.names:
                return [frozenset([node.token])]
            if node.token != "1":  # the parser writes 0 as -1
                raise ValueError(node.token)
            self.intercept = added
            return []
        if _is_sum(node):
            return self._sum(node, added)
        symbol, (*before, last) = node.operator.symbol, node.args
        left = self.terms(before[0], added) if before else []
        if symbol in ("^", "**"):
            return self._power(left, int(last.token))
        right = self.terms(last, added != (symbol == "-"))
        match symbol:
            case "+":
                return self._union(left, right)
            case "-":
                removed = set(right)
                return [term for term in left if term not in removed]
            case ":":
                return self._cross(left, right)
            case "*":
                return self._union(left, right, self._cross(left, right))
            case "/":
                return self._union(left, self._cross([frozenset().union(*left)], right))
            case "in":
                return self._cross(left, [frozenset().union(*right)])
        raise ValueError(symbol)

    def _sum(self, node: Any, added: bool) -> list[Product]:
        """In a loop, since a sum may have more terms than Python has frames."""
        parts = []
        while _is_sum(node):
            node, last = node.args
            parts.append(last)
        return self._union(*(self.terms(part, added) for part in (node, *reversed(parts))))

    def _power(self, terms: list[Product], power: int) -> list[Product]:
        if not 1 <= power <= limits.FORMULA_DEPTH:
            raise ValueError(power)
        result = terms
        for _ in range(power - 1):
            result = self._cross(terms, result)
        return result

    def _cross(self, left: list[Product], right: list[Product]) -> list[Product]:
        self.work += len(left) * len(right)
        if self.work > _MOST_PRODUCTS:
            raise too_many_terms()
        return self._union([one | other for one in left for other in right])

    def _union(self, *parts: list[Product]) -> list[Product]:
        terms = list(dict.fromkeys(term for part in parts for term in part))
        if len(terms) > 2 * limits.FORMULA_TERMS:
            raise too_many_terms()
        return terms
