"""Two values in one form, where the two languages keep the same thing in different ones."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from harness.values import building
from harness.values.forms import Array, Entries, Flat, Frame, Index, Kind, Value, is_text, texts
from harness.values.names import OF_COLUMNS, paired_names


def in_one_form(r: Value, python: Value) -> tuple[Value, Value]:
    """As they are, if neither can take the other's form."""
    if isinstance(r, Array) and isinstance(python, Array):
        if _column_names(r) and _column_names(python) and len(r.shape) == len(python.shape):
            return _as_frame(r, _column_names(r)), _as_frame(python, _column_names(python))
        return r, python
    if type(r) is type(python):
        return r, python
    if isinstance(r, Frame) and len(r.columns) > 1 and isinstance(python, Array) and python.table:
        return r, python.table
    if (found := _like(r, python)) is not None:
        return found, python
    if (found := _like(python, r)) is not None:
        return r, found
    return r, python


def _like(value: Value, other: Value) -> Value | None:
    match value, other:
        case Array(), Frame() if len(value.shape) == 2:
            return _frame_like(value, other)
        case Frame(), Array() if len(other.shape) != 2 or not _column_names(other):
            return _array_like(value)
        case Frame(), Entries() if other.is_named:
            return Entries(value.columns, True)
        case Entries(), Frame() if not value.is_named:
            return _of_records(value)
        case Array(), Entries() if other.is_named:
            return _entries_like(value, other)
        case Entries(), Array() if not (value.is_named and _entries_like(other, value)):
            return stacked(value)
    return None


def _column_names(array: Array) -> list[str]:
    return _names_along(array, 1) if len(array.shape) == 2 else []


def _names_along(array: Array, axis: int) -> list[str]:
    labels = array.labels.get(axis)
    if labels is None:
        return []
    return labels.fill_null("").to_pylist() if is_text(labels) else [f"{k:.15g}" for k in labels]


def _frame_like(matrix: Array, frame: Frame) -> Frame | None:
    if names := _column_names(matrix):
        return _as_frame(matrix, names)
    if as_matrix(frame) is None and matrix.shape[1] == len(frame.columns):
        return _as_frame(matrix, list(frame.columns))
    return None


def _as_frame(matrix: Array, names: list[str]) -> Frame:
    columns = (replace(matrix.column(number), labels={}) for number in range(len(names)))
    return Frame(building.under_unique_names(names, columns), matrix.shape[0], matrix.labels.get(0))


def _array_like(frame: Frame) -> Value | None:
    row_labels = {} if frame.row_labels is None else {0: frame.row_labels}
    if len(frame.columns) == 1:
        (column,) = frame.columns.values()
        if not isinstance(column, Array):
            return None
        return replace(column, labels=row_labels, index=Index.GROUPS if frame.index else None)
    matrix = as_matrix(frame)
    if matrix is None:
        return None
    names = {} if has_numbered_columns(frame) else {1: building.labels_of(texts(frame.columns))}
    return replace(matrix, labels=row_labels | names)


def has_numbered_columns(frame: Frame) -> bool:
    """As pandas names the columns of a matrix."""
    numbers = [str(number) for number in range(len(frame.columns))]
    return list(frame.columns) == numbers and not frame.has_groups


def as_matrix(frame: Frame) -> Array | None:
    """None unless all its columns are numbers."""
    columns = [
        each.readings[Kind.NUMBER]
        for each in frame.columns.values()
        if isinstance(each, Array) and Kind.NUMBER in each.readings and not each.has_long_numbers
    ]
    if not columns or len(columns) < len(frame.columns):
        return None
    return Array({Kind.NUMBER: np.column_stack(columns).ravel()}, (frame.rows, len(columns)))


def _entries_like(array: Array, other: Entries) -> Entries | None:
    """Against a dict, the named columns, rows or elements of an array pair by name."""
    names = _column_names(array)
    parts: Iterable[Value]
    if paired_names(names, other.entries, OF_COLUMNS):
        parts = map(array.column, range(len(names)))
    else:
        names = _names_along(array, 0)
        parts = (_row(array, number) for number in range(len(names)))
    if not names or building.too_long(len(names)):
        return None
    return Entries(building.under_unique_names(names, parts), True)


def _row(array: Array, number: int) -> Array:
    shape = array.shape[1:] or (1,)
    length = math.prod(shape)
    labels = {axis - 1: each for axis, each in array.labels.items() if axis}
    return replace(array.elements(np.arange(length) + number * length), shape=shape, labels=labels)


def _of_records(records: Entries) -> Frame | None:
    """A list of dicts with the same keys, as a loop collects the rows of a table."""
    rows = [k.entries for k in records.entries.values() if isinstance(k, Entries) and k.is_named]
    if len(rows) < len(records.entries) or len(set(map(frozenset, rows))) != 1:
        return None
    columns = {}
    for name in rows[0]:
        column = stacked(Entries.in_order(row[name] for row in rows))
        if column is None or len(column.shape) > 1:
            return None
        columns[name] = column
    return Frame(columns, len(rows))


def stacked(entries: Entries) -> Array | None:
    """A list of scalars as a vector, and one of equally long vectors as the rows of a matrix."""
    arrays = [each for each in entries.entries.values() if isinstance(each, Array)]
    if len(arrays) < len(entries.entries) or len({each.shape for each in arrays}) > 1:
        return None
    if not arrays:
        return Array.of(Kind.NUMBER, np.empty(0))
    kinds = [kind for kind in arrays[0].readings if all(kind in each.readings for each in arrays)]
    if not kinds:
        return None
    readings = {kind: _joined([each.readings[kind] for each in arrays]) for kind in kinds}
    shape = (len(arrays),) if arrays[0].shape == (1,) else (len(arrays), *arrays[0].shape)
    return Array(readings, shape, is_logical=all(each.is_logical for each in arrays))


def _joined(flats: list[Flat]) -> Flat:
    if is_text(flats[0]):
        return texts(text for flat in flats for text in flat.to_pylist())
    return np.concatenate(flats)


def paired_entries(r: Entries, python: Entries) -> dict[str, str]:
    """By name if both have names, and else in turn."""
    if r.is_named and python.is_named:
        return paired_names(r.entries, python.entries, OF_COLUMNS)
    return dict(zip(r.entries, python.entries, strict=False))
