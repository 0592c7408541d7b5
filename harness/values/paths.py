"""Ways into a value, such as ``fit$results`` or ``proba[:, 1]``. They are read, never run."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from harness.errors import HarnessError
from harness.values.forms import (
    Array,
    Fitted,
    Frame,
    Kind,
    Value,
    children,
    is_text,
    with_children,
)
from harness.values.names import OF_COLUMNS, found_among

_SUBSCRIPT = (
    r"""\[\[?\s*(?P<column>:?\s*,)?\s*(?:(?P<number>-?\d+)|"(?P<a>[^"]*)"|'(?P<b>[^']*)')\s*\]\]?"""
)
_STEPS = {
    "R": re.compile(rf"(?:^|[$@])(?:`(?P<c>[^`]+)`|(?P<d>[^$@\[`]+))|{_SUBSCRIPT}"),
    "Python": re.compile(rf"(?:^|[.$])(?:`(?P<c>[^`]+)`|(?P<d>[^$.\[`(]+))|{_SUBSCRIPT}"),
}


@dataclass(frozen=True)
class Step:
    key: str | int  # A position counts from 0.
    is_column: bool = False


Path = tuple[Step, ...]


def parsed_path(text: str, language: str) -> Path:
    steps = []
    place = 0
    while place < len(text):
        found = _STEPS[language].match(text, place)
        if found is None:
            example = "fit$results" if language == "R" else "fit.results or proba[:, 1]"
            raise HarnessError(
                f"{text!r} is no name in {language}, nor a way into a value such as {example}."
            )
        key: str | int = found["a"] or found["b"] or found["c"] or found["d"] or ""
        if found["number"]:
            key = _position(int(found["number"]), language, text)
        steps.append(Step(key, bool(found["column"])))
        place = found.end()
    return tuple(steps)


def _position(number: int, language: str, text: str) -> int:
    if language == "R" and number < 1:
        raise HarnessError(
            f"{text}: a position in R must be 1 or more here. To drop an element, keep the rest in "
            "a variable of the script."
        )
    return number - 1 if language == "R" else number


def part_text(name: str, is_position: bool = False) -> str:
    """A step, as R writes it."""
    if is_position:
        return f"[[{name}]]"
    return f"${name}" if re.fullmatch(r"[\w.]+", name) else f"$`{name}`"


def child_name(value: Value, step: Step) -> str | None:
    names = list(children(value))
    if isinstance(step.key, str):
        return found_among(step.key, names, OF_COLUMNS)
    return names[step.key] if -len(names) <= step.key < len(names) else None


def reached(value: Value, path: Path) -> Value | None:
    for step in path:
        found = _child(value, step)
        if found is None:
            return None
        value = found
    return value


def is_part(value: Value, path: Path) -> bool:
    """A column, an entry or a part of a model, and not an element or a further field."""
    if not path:
        return True
    name = child_name(value, path[0])
    return name is not None and is_part(children(value)[name], path[1:])


def _child(value: Value, step: Step) -> Value | None:
    if isinstance(value, Array):
        return _within_array(value, step)
    # R's own field comes first: ``fit$finalModel`` has more in it than is compared.
    if isinstance(value, Fitted) and (name := found_among(str(step.key), value.fields)):
        return value.fields[name]
    name = child_name(value, step)
    if name is None:
        return None
    found = children(value)[name]
    if isinstance(value, Frame) and isinstance(found, Array) and value.row_labels is not None:
        return replace(found, labels={0: value.row_labels})
    return found


def _within_array(array: Array, step: Step) -> Array | None:
    axis = len(array.shape) - 1
    if axis > 1 or (axis == 1 and not step.is_column and isinstance(step.key, int)):
        return None
    position = step.key
    if isinstance(position, str):
        labels = array.labels.get(axis, np.empty(0))
        names = labels.to_pylist() if is_text(labels) else [f"{each:.15g}" for each in labels]
        if position not in names:
            return None
        position = names.index(position)
    if not -array.shape[axis] <= position < array.shape[axis]:
        return None
    position %= array.shape[axis]
    return array.column(position) if axis else array.elements(np.array([position]))


def changed(value: Value, path: Path, change: Callable[[Value], Value | None]) -> Value:
    """With the part at the end of the path replaced, or removed if `change` gives None."""
    name = child_name(value, path[0])
    if name is None:
        return value
    parts = dict(children(value))
    new = changed(parts[name], path[1:], change) if path[1:] else change(parts[name])
    if new is None:
        del parts[name]
    else:
        parts[name] = new
    return with_children(value, parts)


def without(value: Value, paths: Iterable[Path]) -> Value:
    for path in paths:
        value = changed(value, path, lambda _: None)
    return value


def narrowed(value: Value, paths: Sequence[Path], keys: Sequence[str]) -> Value:
    """With nothing but the parts on these paths. A table keeps its key columns."""
    if not all(paths):
        return value
    if isinstance(value, Frame):
        paths = [*paths, *((Step(key),) for key in keys)]
    kept = {}
    for name, part in children(value).items():
        if within := [path[1:] for path in paths if child_name(value, path[0]) == name]:
            kept[name] = narrowed(part, within, keys)
    return with_children(value, kept)


def counted_from_1(value: Value) -> Value:
    if isinstance(value, Array) and Kind.NUMBER in value.readings:
        numbers = {Kind.NUMBER: value.readings[Kind.NUMBER] + 1}
        return Array(numbers, value.shape, value.labels, index=value.index)
    return with_children(value, {k: counted_from_1(v) for k, v in children(value).items()})
