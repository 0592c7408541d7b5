"""The line at which a table or a fit that differs came to differ."""

from harness.values.equality.findings import Difference
from harness.values.forms import Fitted, Frame
from harness.values.workspace import Variable, Workspace


def line_of(
    name: str, variable: Variable, side: Workspace, difference: Difference | None
) -> int | None:
    """That of its last assignment, unless that only changed another column."""
    if difference and difference.part == "$coefficients" and name in side.variables:
        return _line_of_model(side.variables[name], side)
    if difference is None or name not in side.variables or not isinstance(variable.value, Frame):
        return variable.line
    columns = (
        set()
        if "row" in difference.sentence.partition(".")[0].split(" in column")[0]
        else set(difference.columns)
    )
    current = side.variables[name]
    while current.column not in columns:
        earlier = [side.variables[k] for k in current.inputs if side.holder(k) == current.holder]
        if not (earlier and current.holder and _leaves_them(earlier[0], current, columns)):
            break
        current = earlier[0]
    return current.line


def _line_of_model(fit: Variable, side: Workspace) -> int | None:
    """statsmodels has the formula and the data in a model, and fits that in another statement."""
    models = [side.variables[each] for each in fit.inputs]
    is_bare = (
        len(models) == 1 and isinstance(models[0].value, Fitted) and not models[0].value.family
    )
    return models[0].line if is_bare and models[0].holder != fit.holder else fit.line


def _leaves_them(before: Variable, after: Variable, columns: set[str]) -> bool:
    """The statement kept the number of rows, and did not name these columns."""
    if not (isinstance(before.value, Frame) and isinstance(after.value, Frame)):
        return bool(after.column)
    if columns and not after.column and columns & after.words:
        return False
    return (
        before.value.rows == after.value.rows
        and columns & after.value.columns.keys() <= before.value.columns.keys()
    )
