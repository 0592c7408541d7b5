"""A file that is one value, against a side whose values have names."""

from dataclasses import replace

from harness.values.forms import Array, Entries, Frame, children
from harness.values.names import paired_names
from harness.values.reading.saved_file import settled
from harness.values.workspace import Variable, Workspace


def alike_in_form(r: Workspace, python: Workspace) -> tuple[Workspace, Workspace]:
    """The other side may have each column of the table, or entry of the list, as a value."""
    r, python = settled(r, python)
    if _has_its_parts(r, python):
        packed = _as_table(python)
        if packed and isinstance(_lone(r).value, Frame):
            return r, packed
        return _unpacked(r), python
    if _has_its_parts(python, r):
        return r, _unpacked(python)
    return r, python


def _lone(workspace: Workspace) -> Variable:
    return next(iter(workspace.variables.values()))


def _has_its_parts(whole: Workspace, other: Workspace) -> bool:
    if not whole.is_nameless or other.is_nameless or paired_names(whole.variables, other.variables):
        return False
    value = _lone(whole).value
    if not isinstance(value, Frame | Entries):
        return False
    pairs = paired_names(children(value), other.value_names)
    # A script may well call its one table what one of the columns is called.
    return any(
        isinstance(value, Entries) or not isinstance(other.variables[name].value, Frame)
        for name in pairs.values()
    )


def _unpacked(workspace: Workspace) -> Workspace:
    variables = {name: Variable(part) for name, part in children(_lone(workspace).value).items()}
    return replace(workspace, variables=variables, is_nameless=False)


def _as_table(workspace: Workspace) -> Workspace | None:
    """A dict or an .npz of equally long vectors."""
    columns = {name: each.value for name, each in workspace.variables.items()}
    shapes = {each.shape if isinstance(each, Array) else () for each in columns.values()}
    shape = shapes.pop()
    if workspace.source == "script" or shapes or len(shape) != 1:
        return None
    table = Variable(Frame(columns, shape[0]))
    return replace(workspace, variables={"table": table}, is_nameless=True)
