"""The expressions after `=>`: builders, literals and arithmetic, and nothing else of Python."""

import ast
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from timereader._read.grammar.builders import BUILDERS
from timereader._read.grammar.notation import GrammarError

_CAPTURE = re.compile(r"\$(\w+)")
_ALLOWED = (
    ast.Expression, ast.Call, ast.keyword, ast.Name, ast.Load, ast.Constant, ast.BinOp, ast.UnaryOp,
    ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.USub, ast.BoolOp, ast.Or, ast.And,
    ast.IfExp, ast.Compare, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq,
)  # fmt: skip


def captures(expression: str) -> list[str]:
    return _CAPTURE.findall(expression)


@cache
def compiled(expression: str, labels: tuple[str, ...], where: str) -> Callable[..., Any]:
    """A function from the matched items to the expression's value. A capture that is absent is None."""

    def fetch(capture: re.Match[str]) -> str:
        return f"_{labels.index(capture[1])}" if capture[1] in labels else "None"

    source = _CAPTURE.sub(fetch, expression)
    arguments = [f"_{index}" for index in range(len(labels))]
    try:
        nodes = list(ast.walk(ast.parse(source, mode="eval")))
    except SyntaxError:
        raise GrammarError(f"{where}: cannot read the expression {expression!r}") from None
    for node in nodes:
        if not isinstance(node, _ALLOWED):
            raise GrammarError(f"{where}: an expression may not hold a {type(node).__name__}")
        if isinstance(node, ast.Name) and node.id not in BUILDERS and node.id not in arguments:
            raise GrammarError(f"{where}: unknown builder {node.id!r}")
    body = _CAPTURE.sub(lambda capture: fetch(capture) + (".value" * (capture[1] in labels)), expression)
    function: Callable[..., Any] = eval(f"lambda {', '.join(arguments)}: {body}", {"__builtins__": {}, **BUILDERS})
    return function
