"""In a worker: the values of a user's Python script."""

import ast
import multiprocessing
import sys
import traceback
import warnings
from types import CodeType, ModuleType

from harness.scripts.python_files import FileWatch
from harness.scripts.python_output import outputs_of
from harness.scripts.running import ScriptRun
from harness.values.of_namespace import Wanted, definitions_in, values_among
from harness.values.workspace import Output, Variable, Workspace, Written

_NOTE = "__assigned__"
_CHANGING_METHODS = {"fit", "fit_transform", "append", "extend", "insert", "update", "sort", "pop"}


def get_ready() -> None:
    """To call this, a worker must import this module, and so pandas."""


def run_python_script(run: ScriptRun, wanted: Wanted, written: Written) -> Workspace:
    path = run.script.path
    lines: dict[str, int] = {}
    module = ModuleType("__main__")
    namespace = vars(module)
    namespace["__file__"] = str(path)
    namespace[_NOTE] = lambda line, *names: lines.update(dict.fromkeys(names, line))
    sys.modules["__main__"] = module
    sys.argv = [str(path)]
    sys.path.insert(0, str(path.parent))
    sys.dont_write_bytecode = True
    multiprocessing.set_start_method(None, force=True)  # The worker's own cannot find a script.
    warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
    watch = FileWatch(run, written)
    try:
        outputs = outputs_of(_tree(run), wanted.includes)
        with run.under_way():
            for line, code in _statements(run):
                run.note_line(line)
                before = dict(namespace)
                lines_before = dict(lines)
                exec(code, namespace)
                watch.look()
                # Others were bound by an import, a walrus or a function with ``global``.
                for name, thing in namespace.items():
                    is_noted = lines.get(name) != lines_before.get(name)
                    if not is_noted and (name not in before or before[name] is not thing):
                        lines[name] = max(line, lines.get(name, 0))
    except BaseException as error:
        raise _failure(run, error) from None
    run.note_line(0)
    variables = {name: thing for name, thing in namespace.items() if not name.startswith("__")}
    values, reached = values_among(variables, wanted)
    found = {name: Variable(value, lines.get(name)) for name, value in values.items()}
    watch.finish()
    if watch.has_written and not any(each.is_write for each in outputs):
        outputs.append(Output("", 0, True, frozenset()))
    return Workspace(
        path.name,
        "script",
        found,
        reached=reached,
        definitions=definitions_in(variables),
        outputs=outputs,
        borrowed=sorted(watch.read),
        has_started_r=watch.has_started_r,
    )


def _tree(run: ScriptRun) -> ast.Module:
    return ast.parse(run.script.path.read_bytes(), str(run.script.path))


def _statements(run: ScriptRun) -> list[tuple[int, CodeType]]:
    """Each top-level statement with its line, made to note what it assigns."""
    name = str(run.script.path)
    tree = _tree(run)
    future = compile(tree, name, "exec", dont_inherit=True).co_flags
    return [
        (each.lineno, compile(ast.Module(_noting([each]), []), name, "exec", future, True))
        for each in tree.body
    ]


def _noting(block: list[ast.stmt]) -> list[ast.stmt]:
    noting = []
    for statement in block:
        noting.append(statement)
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            continue
        for part in (
            statement,
            *getattr(statement, "handlers", ()),
            *getattr(statement, "cases", ()),
        ):
            for field in ("body", "orelse", "finalbody"):
                if inner := getattr(part, field, None):
                    setattr(part, field, _noting(inner))
        if isinstance(statement, ast.For):
            statement.body.insert(0, _note(statement, _roots(statement.target)))
        elif names := _assigned(statement):
            noting.append(_note(statement, names))
    return noting


def _assigned(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Assign(targets):
            return [name for target in targets for name in _roots(target)]
        case ast.AugAssign(target) | ast.AnnAssign(target):
            return _roots(target)
        case ast.Expr(ast.Call(ast.Attribute(owner, method), _, keywords)):
            is_in_place = any(each.arg == "inplace" for each in keywords)
            return _roots(owner) if is_in_place or method in _CHANGING_METHODS else []
    return []


def _roots(target: ast.expr) -> list[str]:
    match target:
        case ast.Name(name):
            return [name]
        case ast.Attribute(inner) | ast.Subscript(inner) | ast.Starred(inner):
            return _roots(inner)
        case ast.Tuple(parts) | ast.List(parts):
            return [name for part in parts for name in _roots(part)]
    return []


def _note(statement: ast.stmt, names: list[str]) -> ast.stmt:
    note = ast.parse(f"{_NOTE}({statement.lineno}, *{tuple(names)!r})").body[0]
    return ast.increment_lineno(note, statement.lineno - 1)


def _failure(run: ScriptRun, error: BaseException) -> Exception:
    name = str(run.script.path)
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename == name]
    if isinstance(error, SyntaxError) and error.filename == name:
        return run.failure("failed", error.lineno or 0, f"{type(error).__name__}: {error.msg}")
    line = (frames[-1].lineno or 0) if frames else run.last_line
    if isinstance(error, SystemExit):
        said = f"It called exit({error.code!r}). A script must run to its last line."
        return run.failure("ended early", line, said)
    message = "".join(traceback.format_exception_only(error)).strip()
    if frames and frames[0].lineno != line:
        message += f"\nIt came there from line {frames[0].lineno}."
    return run.failure("failed", line, message)
