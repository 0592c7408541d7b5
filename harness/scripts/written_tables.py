"""The tables that a script has written, in the place of the values that it wrote them from."""

import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from harness.errors import HarnessError
from harness.values.forms import Entries, Value, needs_r
from harness.values.reading.saved_values import read_saved
from harness.values.workspace import Fate, Variable, Workspace

_TABLES = (".csv", ".tsv", ".xlsx", ".parquet", ".json", ".npy", ".npz", ".dta", ".sav", ".xpt")
_MAYBE_TABLES = (".txt", ".dat", ".tab", ".gz")  # if a value was written there, and not a log


def with_tables(
    workspace: Workspace, files: Iterable[tuple[str, int | None, bytes]], mark: str | None
) -> Workspace:
    """Each file comes with its name, and the line that wrote it."""
    variables = dict(workspace.variables)
    writes = [name for name, each in variables.items() if each.fate is Fate.WRITTEN]
    renamed: dict[str, str] = {}
    for name, line, content in files:
        sources = [k for k in writes if variables[k].line == line and k not in renamed]
        endings = (*_TABLES, *(_MAYBE_TABLES if sources else ()))
        value = _table(name, content, mark) if name.lower().endswith(endings) else None
        if value is None:
            renamed |= dict.fromkeys(sources[:1] if len(sources) == 1 else (), name)
        elif sources:
            variables[sources[0]] = replace(variables[sources[0]], value=value, roundings=())
            renamed[sources[0]] = name
        else:
            earlier = [k.turn for k in variables.values() if line is None or (k.line or 0) <= line]
            turn = max(earlier, default=0)
            variables[name] = Variable(
                value, line, name, fate=Fate.WRITTEN, holder="", is_final=False, turn=turn
            )
    renamed = {old: new for old, new in renamed.items() if new not in variables}
    return replace(
        workspace,
        variables={
            renamed.get(name, name): replace(each, inputs=[renamed.get(k, k) for k in each.inputs])
            for name, each in variables.items()
        }
        if renamed
        else variables,
    )


def _table(name: str, content: bytes, mark: str | None) -> Value | None:
    """None if it is none. The value that was written then stands for the file."""
    with tempfile.TemporaryDirectory(prefix="r-parity-") as folder:
        path = Path(folder, Path(name).name)
        path.write_bytes(content)
        try:
            saved = read_saved(path, mark)
        except HarnessError:
            return None
    values = {name: each.value for name, each in saved.variables.items()}
    whole = next(iter(values.values())) if len(values) == 1 else Entries(values, True)
    return None if needs_r(whole) else whole
