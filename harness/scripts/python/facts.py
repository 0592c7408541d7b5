"""What the text of a Python statement says of it."""

import ast
import re
from collections.abc import Iterator

from harness.scripts.trace import Origin

_CHANGING_METHODS = {"fit", "fit_transform", "fit_predict", "append", "extend", "insert", "update"}
_CHANGING_METHODS |= {"sort", "pop", "add", "remove", "reverse", "partial_fit"}
_READERS = re.compile(r"read|load|get_rdataset|fetch_|genfromtxt")
# These hand on what they are given.
_CARRIERS = {"DataFrame", "Series", "array", "asarray", "list", "tuple", "dict", "copy", "Path"}
_CHORES = {"time", "perf_counter", "monotonic", "now", "today", "getcwd", "listdir", "seed"}
_VIEWERS = {"head", "tail", "len", "list", "type"}


def callee(call: ast.AST) -> str:
    if not isinstance(call, ast.Call):
        return ""
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def assigned(statement: ast.stmt) -> list[str]:
    """The variables that it gives a value, or changes in place."""
    match statement:
        case ast.Assign(targets, value):
            return [*_changed_by(value), *(name for target in targets for name in roots(target))]
        case ast.AugAssign(target) | ast.AnnAssign(target, _, ast.expr()):
            return roots(target)
        case ast.Expr(value):
            return _changed_by(value, is_alone=True)
    return []


def _changed_by(value: ast.expr, is_alone: bool = False) -> list[str]:
    match value:
        case ast.Call(ast.Attribute(owner, method), _, keywords):
            if method in ("fit_transform", "fit_predict"):
                return roots(owner)
            is_in_place = any(each.arg == "inplace" for each in keywords)
            return roots(owner) if is_alone and (is_in_place or method in _CHANGING_METHODS) else []
    return []


def roots(target: ast.expr) -> list[str]:
    match target:
        case ast.Name(name):
            return [name]
        case ast.Attribute(inner) | ast.Subscript(inner) | ast.Starred(inner):
            return roots(inner)
        case ast.Tuple(parts) | ast.List(parts):
            return [name for part in parts for name in roots(part)]
    return []


def column_of(statement: ast.AST) -> str:
    """As z is in d["z"] = 0 and d.loc[rows, "z"] = 0."""
    targets = getattr(statement, "targets", [getattr(statement, "target", None)])
    match targets[0]:
        case ast.Subscript(_, ast.Constant(str(key)) | ast.Tuple([_, ast.Constant(str(key))])):
            return key
        case ast.Attribute(ast.Name(), key):
            return key
    return ""


def is_step(statement: ast.AST) -> bool:
    match statement:
        case ast.AugAssign(ast.Name(), ast.Add() | ast.Sub(), ast.Constant(1)):
            return True
        case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(same), _, ast.Constant(1))):
            return name == same
    return False


def names_read(node: ast.AST) -> list[str]:
    found = [k for k in ast.walk(node) if isinstance(k, ast.Name)]
    own = {k.arg for k in ast.walk(node) if isinstance(k, ast.arg)}
    own |= {n for k in ast.walk(node) if isinstance(k, ast.comprehension) for n in roots(k.target)}
    changed = [n for k in ast.walk(node) if isinstance(k, ast.AugAssign) for n in roots(k.target)]
    names = [k.id for k in found if isinstance(k.ctx, ast.Load) and k.id not in own]
    return list(dict.fromkeys([*names, *changed]))


def words_of(node: ast.AST) -> Iterator[str]:
    for each in ast.walk(node):
        match each:
            case ast.Name(word) | ast.Attribute(_, word) | ast.Constant(str(word)):
                yield word[:200]


def origin_of(node: ast.AST) -> Origin:
    origins = [Origin.WRITTEN_OUT]
    for each in ast.walk(
        getattr(node, "value", None) or node if isinstance(node, ast.stmt) else node
    ):
        name = callee(each)
        if name in _CHORES or getattr(each, "attr", "") == "__version__":
            return Origin.CHORE
        if _READERS.match(name):
            origins.append(Origin.MERELY_READ)
        elif (name and name not in _CARRIERS) or isinstance(each, ast.BinOp | ast.Compare):
            origins.append(Origin.COMPUTED)
    return max(origins)


def view_of(node: ast.AST) -> str:
    if callee(node) in ("head", "tail"):
        return callee(node)
    parts = list(ast.walk(node))
    is_plain = all(callee(k) in _VIEWERS for k in parts if isinstance(k, ast.Call))
    computes = any(isinstance(k, ast.BinOp | ast.Compare | ast.UnaryOp) for k in parts)
    return "part" if is_plain and not computes else ""


def roundings_in(node: ast.AST) -> Iterator[str]:
    for each in ast.walk(node):
        if isinstance(each, ast.Call) and callee(each) in ("round", "around"):
            given = [*each.args, *(k.value for k in each.keywords)][-1:]
            counts = [k.value for k in given if isinstance(k, ast.Constant)]
            yield f"decimals {counts[0] if counts and isinstance(counts[0], int) else 0}"
