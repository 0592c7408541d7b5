"""A Python script's statements, rewritten to tell a `Watch` what they read, assign and show.

Each rewriting gives two versions. The light one tells only what is shown. A loop or a function
turns to it after its first passes, and then runs about as fast as the script's own code.
"""

import ast
import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from harness.scripts.python import facts
from harness.scripts.python.printing import Shower, Sites, Where, told

ON = "__watched__"
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_PLAIN_DECORATORS = ("staticmethod", "classmethod", "property", "cache", "command", "option")
_COUNTERS = ("range", "enumerate", "arange", "unique", "keys", "sorted")


class Versions(NamedTuple):
    watched: list[ast.stmt]
    light: list[ast.stmt]


class Marker:
    def __init__(self, sites: Sites, code: str) -> None:
        self._sites = sites
        # A compiler such as Numba would meet our hooks in the functions that it is given.
        self._may_compile = any(word in code for word in ("numba", "jax", "torch.jit", "cython"))

    def top_level(self, statement: ast.stmt) -> list[ast.stmt]:
        watched = self._statement(statement, Where(is_top=True)).watched
        return [ast.fix_missing_locations(each) for each in watched]

    def _block(self, block: Sequence[ast.stmt], where: Where) -> Versions:
        both = [self._statement(each, where) for each in block]
        return Versions([k for v in both for k in v.watched], [k for v in both for k in v.light])

    def _statement(self, statement: ast.stmt, where: Where) -> Versions:
        match statement:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                defined = self._definition(statement, where)
                return Versions([defined], [defined])
            case ast.Global() | ast.Nonlocal():
                return Versions([statement], [ast.copy_location(ast.Pass(), statement)])
            case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Expr(ast.Constant()):
                return Versions([statement], [statement])
            case ast.For() | ast.AsyncFor() | ast.While():
                return self._loop(statement, where)
        if hasattr(statement, "body") or hasattr(statement, "cases"):
            return self._compound(statement, where)
        return self._simple(statement, where)

    def _definition(self, statement: Any, where: Where) -> ast.stmt:
        statement = copy.copy(statement)
        if isinstance(statement, ast.ClassDef):
            statement.body = [
                self._definition(each, where) if isinstance(each, _FUNCTIONS) else each
                for each in statement.body
            ]
            return statement
        decorators = [ast.unparse(each) for each in statement.decorator_list]
        is_plain = all(any(word in each for word in _PLAIN_DECORATORS) for each in decorators)
        prints = "print" in facts.names_read(statement) or statement.name == "main"
        if self._may_compile and not (is_plain and prints):
            return statement  # type: ignore[no-any-return]
        parameters = [each.arg for each in ast.walk(statement.args) if isinstance(each, ast.arg)]
        own = self._sites.add(
            "region", statement, where, opens=statement.name, parameters=parameters
        )
        is_for_show = statement.name in ("__str__", "__repr__")
        inner = Where(scope=own, region=own, is_for_show=is_for_show, **_declared(statement))
        start = 1 if ast.get_docstring(statement) is not None else 0
        body = self._block(
            statement.body[start:] or [ast.copy_location(ast.Pass(), statement)], inner
        )
        statement.body = [*statement.body[:start], _while_watched(own, body, statement)]
        return statement  # type: ignore[no-any-return]

    def _loop(self, loop: ast.For | ast.AsyncFor | ast.While, where: Where) -> Versions:
        if isinstance(loop, ast.While):
            head = self._sites.add("step", loop.test, where)
            opening = [_tell(loop, "begin", head)]
        else:
            is_counted = facts.callee(loop.iter) in _COUNTERS or not facts.names_read(loop.iter)
            is_counted |= getattr(loop.iter, "attr", "") == "columns"
            head = self._sites.add("count" if is_counted else "take", loop.iter, where)
            opening = [
                _tell(loop, "begin", head),
                *_giving(loop, head, facts.roots(loop.target), where),
            ]
        own = self._sites.add("region", loop, where)
        body = self._block(loop.body, replace(where, region=own, is_top=False))
        otherwise = self._block(loop.orelse, where)
        watched, light = copy.copy(loop), copy.copy(loop)
        watched.body = [_while_watched(own, Versions(opening + body.watched, body.light), loop)]
        light.body = body.light
        watched.orelse, light.orelse = otherwise
        names = [n for k in ast.walk(loop) if isinstance(k, ast.stmt) for n in facts.assigned(k)]
        names += [] if isinstance(loop, ast.While) else facts.roots(loop.target)
        leaving = _tell(loop, "leave", own, tuple(dict.fromkeys(names)))
        return Versions([_tell(loop, "begin", head), watched, leaving], [light])

    def _compound(self, statement: Any, where: Where) -> Versions:
        """An if, a with, a try or a match."""
        heads = [getattr(statement, name, None) for name in ("test", "subject")]
        heads += [each.context_expr for each in getattr(statement, "items", ())]
        begun = [self._sites.add("step", each, where) for each in heads if each]
        if isinstance(statement, ast.If):
            where = replace(where, choice=begun[0])
        watched, light = self._with_blocks(statement, where)
        return Versions([*(_tell(statement, "begin", each) for each in begun), watched], [light])

    def _with_blocks(self, node: Any, where: Where) -> tuple[Any, Any]:
        watched, light = copy.copy(node), copy.copy(node)
        for field in ("body", "orelse", "finalbody", "handlers", "cases"):
            if inner := getattr(node, field, None):
                is_block = isinstance(inner[0], ast.stmt)
                both = (
                    self._block(inner, where)
                    if is_block
                    else zip(*(self._with_blocks(each, where) for each in inner), strict=True)
                )
                for version, block in zip((watched, light), both, strict=True):
                    setattr(version, field, list(block))
        return watched, light

    def _simple(self, statement: ast.stmt, where: Where) -> Versions:
        own = self._sites.add("step", statement, where)
        names = facts.assigned(statement)
        shower = Shower(self._sites, where)
        light = shower.visit(copy.deepcopy(statement))
        watched = copy.copy(light)
        match statement:
            case ast.Expr(value) if where.is_top and not names and not shower.has_shown:
                light.value = watched.value = shower.shown(copy.deepcopy(value), ast.unparse(value))
            case ast.Return(ast.expr() as value) if where.is_for_show:
                light.value = watched.value = shower.shown(copy.deepcopy(value), ast.unparse(value))
            case ast.Assign([ast.Tuple() | ast.List()], ast.Call() as value):
                whole = self._sites.add("step", value, where)
                watched.value = told("unpack", told("begin", whole), light.value)
        steps = [_tell(statement, "begin", own), watched, *_giving(statement, own, names, where)]
        return Versions(steps, [light])


def _declared(function: ast.AST) -> dict[str, Any]:
    kinds = {"globals": ast.Global, "nonlocals": ast.Nonlocal}
    return {
        field: frozenset(n for k in ast.walk(function) if isinstance(k, kind) for n in k.names)  # type: ignore[attr-defined]
        for field, kind in kinds.items()
    }


def _giving(at: ast.stmt, site: int, names: list[str], where: Where) -> list[ast.stmt]:
    return [
        _tell(at, "give", site, name, ast.Name(name, ast.Load()), where.is_global(name))
        for name in dict.fromkeys(names)
    ]


def _tell(at: ast.stmt, hook: str, *arguments: Any) -> ast.stmt:
    return ast.copy_location(ast.Expr(told(hook, *arguments)), at)


def _while_watched(region: int, body: Versions, at: ast.stmt) -> ast.stmt:
    is_on = ast.Subscript(ast.Name(ON, ast.Load()), ast.Constant(region), ast.Load())
    return ast.copy_location(
        ast.If(is_on, [_tell(at, "enter", region), *body.watched], body.light), at
    )
