"""The dataset's rules for what a function's arguments are, as a tool."""

import ast
import inspect
import typing
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

# `bool` is last because a body that wants a number often tests for it, to refuse it.
TESTED_TYPES = (int, float, list, dict, str, bool)
DEFAULT_TYPES = (bool, int, float, str)


def typed_signature(function: Callable[..., Any]) -> inspect.Signature:
    """An argument's type is its annotation, else what the body tests it for, else that of its default."""
    signature = inspect.signature(function)
    unannotated = any(each.annotation is each.empty for each in signature.parameters.values())
    tests = _type_tests(function) if unannotated else set()
    namespace = vars(typing) | inspect.unwrap(function).__globals__

    def type_of(parameter: inspect.Parameter) -> Any:
        if parameter.annotation is not parameter.empty:
            return _resolved(parameter.annotation, namespace)
        for kind in TESTED_TYPES:
            if (parameter.name, kind.__name__) in tests:
                return kind
        return type(parameter.default) if type(parameter.default) in DEFAULT_TYPES else parameter.empty

    typed = [each.replace(annotation=type_of(each)) for each in signature.parameters.values()]
    return signature.replace(parameters=typed)


def _resolved(annotation: Any, namespace: dict[str, Any]) -> Any:
    """An annotation that names nothing known counts as absent, and does not cost the system its tools."""
    if isinstance(annotation, type):
        return annotation

    def holder() -> None: ...

    holder.__annotations__ = {"value": annotation}
    try:
        return typing.get_type_hints(holder, namespace)["value"]
    except Exception:
        return inspect.Parameter.empty


def _type_tests(function: Callable[..., Any]) -> set[tuple[str, str]]:
    """The names of the variable and the type in each `isinstance` of the body."""
    code = inspect.unwrap(function).__code__
    last = max(end or 0 for _, end, _, _ in code.co_positions())
    tests = _tests_in(code.co_filename)
    return {(variable, kind) for line, variable, kind in tests if code.co_firstlineno <= line <= last}


@cache
def _tests_in(filename: str) -> list[tuple[int, str, str]]:
    """One pruned pass over the file: `inspect.getsource` for each tool took half of the loading time."""
    try:
        source = Path(filename).read_bytes()
        waiting = [ast.parse(source)]
    except (OSError, SyntaxError):
        return []
    marked = {number for number, line in enumerate(source.splitlines(), 1) if b"isinstance" in line}
    tests = []
    while waiting:
        match node := waiting.pop():
            case ast.Call(func=ast.Name(id="isinstance"), args=[ast.Name(id=variable), kinds]):
                named = kinds.elts if isinstance(kinds, ast.Tuple) else [kinds]
                tests += [(node.lineno, variable, kind.id) for kind in named if isinstance(kind, ast.Name)]
        if not hasattr(node, "lineno") or not marked.isdisjoint(range(node.lineno, node.end_lineno + 1)):
            waiting += ast.iter_child_nodes(node)
    return tests
