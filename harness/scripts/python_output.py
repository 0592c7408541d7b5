"""What a Python script prints or writes, as far as its text shows."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from harness.values.workspace import Output, Shown

_PRINTERS = {"print", "pprint", "display", "info", "echo"}
_WRITERS = {
    *("to_csv", "to_excel", "to_parquet", "to_feather", "to_json", "to_pickle", "to_stata"),
    *("to_sql", "to_hdf", "tofile", "save", "savez", "savez_compressed", "savetxt", "dump"),
    *("writelines", "writerow", "writerows"),
}
_CHANGES_A_FILE = {"float_format", "fmt", "columns", "double_precision", "na_rep"}
# These hand on what they are given.
_CARRIERS = {
    *("DataFrame", "Series", "array", "asarray", "list", "tuple", "dict", "float", "str", "repr"),
    *("to_frame", "to_numpy", "to_dict", "tolist", "item", "items", "copy", "reset_index"),
    *("rename", "rename_axis", "dumps", "table", "from_pandas", "join", "zip", "enumerate", "map"),
}
# And these too, for the eye.
_VIEWERS = {
    *("round", "around", "format", "to_string", "to_markdown", "head", "tail", "len", "type"),
    *("summary", "describe", "keys", "tabulate", "array2string"),
}


def outputs_of(tree: ast.Module, is_compared: Callable[[str], bool]) -> list[Output]:
    """Each in terms of the compared variables. Others stand for what they were made of."""
    sources = _sources(tree)
    outputs = []
    for call in (each for each in ast.walk(tree) if isinstance(each, ast.Call)):
        name = _callee(call)
        is_write = _writes(call)
        if is_write or name in _PRINTERS or name == "write":
            is_changed = any(each.arg in _CHANGES_A_FILE for each in call.keywords)
            shown = [k for part in _parts(call) for k in _shown(part, is_write, not is_changed)]
            found = _resolved(shown, sources, is_write, is_compared)
            outputs.append(Output(ast.unparse(call)[:100], call.lineno, is_write, found))
    return sorted(outputs, key=lambda each: each.line)


def _callee(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def _parts(call: ast.Call) -> list[ast.expr]:
    owner = [call.func.value] if isinstance(call.func, ast.Attribute) else []
    return [*owner, *call.args, *(each.value for each in call.keywords)]


def _writes(call: ast.Call) -> bool:
    name = _callee(call)
    places = [call.func, *(each.value for each in call.keywords if each.arg == "file")]
    if any(word in ast.unparse(each) for each in places for word in ("stdout", "stderr")):
        return False
    return name in _WRITERS or name.startswith("write") or (name == "print" and len(places) > 1)


def _shown(node: ast.AST, is_write: bool, is_plain: bool = True) -> Iterator[Shown]:
    """A file must get the whole value in full. A print may round it, or show a part."""
    parts: list[ast.AST] = list(ast.iter_child_nodes(node))
    match node:
        case ast.Name(name):
            yield Shown(name, is_plain)
        case ast.Subscript(ast.Name(name), ast.Constant(int() | str() as key)):
            yield Shown(name, is_plain, key)
            parts = []
        case ast.Subscript(owner):
            parts = [owner]
            is_plain &= not is_write
        case ast.FormattedValue(format_spec=spec):
            is_plain &= not (is_write and spec)
        case ast.BinOp(ast.Constant(str()) | ast.JoinedStr() | ast.BinOp(ast.Constant(str())), op):
            is_plain &= not (is_write and isinstance(op, ast.Mod))
        case ast.BinOp(_, ast.Add(), ast.Constant(str())):
            pass
        case ast.Call():
            name = _callee(node)
            is_plain &= name in _CARRIERS or (name in _VIEWERS and not is_write)
            parts = [*_parts(node)]
        case ast.BinOp() | ast.UnaryOp() | ast.Compare() | ast.BoolOp() | ast.IfExp():
            is_plain = False
    for part in parts:
        yield from _shown(part, is_write, is_plain)


def _sources(tree: ast.Module) -> dict[str, list[ast.AST]]:
    """The expressions that each variable or parameter gets its values from."""
    sources: dict[str, list[ast.AST]] = defaultdict(list)
    functions = {k.name: k for k in ast.walk(tree) if isinstance(k, ast.FunctionDef)}
    for node in ast.walk(tree):
        given: list[tuple[ast.AST, ast.AST]] = []
        match node:
            case ast.Assign(targets, value):
                given = [(target, value) for target in targets]
            case ast.AugAssign(target, op, value):
                given = [(target, ast.BinOp(target, op, value))]
            case ast.For(target, value) | ast.comprehension(target, value):
                given = [(target, value)]
            case ast.Call(ast.Name(name), arguments, keywords) if name in functions:
                named = zip(functions[name].args.args, arguments, strict=False)
                given = [(ast.Name(each.arg), value) for each, value in named]
                given += [(ast.Name(each.arg), each.value) for each in keywords if each.arg]
        for holder, source in given:
            for name in {each.id for each in ast.walk(holder) if isinstance(each, ast.Name)}:
                sources[name].append(source)
    return sources


def _resolved(
    waiting: list[Shown],
    sources: dict[str, list[ast.AST]],
    is_write: bool,
    is_compared: Callable[[str], bool],
) -> frozenset[Shown]:
    met: set[Shown] = set()
    while waiting:
        shown = waiting.pop()
        if shown not in met and not is_compared(shown.name):
            for source in sources.get(shown.name, ()):
                for each in _shown(source, is_write):
                    waiting.append(replace(each, is_plain=each.is_plain and shown.is_plain))
        met.add(shown)
    return frozenset(each for each in met if is_compared(each.name))
