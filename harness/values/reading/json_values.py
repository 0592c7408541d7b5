"""A JSON file's content as values."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from harness.tables.files import json_files
from harness.tables.files.json_files import SPELT_NUMBERS, JsonTable, is_scalar
from harness.values import building
from harness.values.forms import NULL, Array, Entries, Flat, Frame, Kind, Value, texts
from harness.values.of_python import value_of
from harness.values.reading.long_numbers import of_integers
from harness.values.reading.raw_table import row_labels
from harness.values.reading.text_columns import times_of

_DAY = 86_400_000  # milliseconds
# The decimals to which each program rounds, and what keeps more.
_ROUNDINGS = {4: "jsonlite without digits = NA", 10: "to_json without double_precision=15"}


def value_of_json(item: Any) -> Value:
    if item is None or item == {}:  # jsonlite writes NULL as {}.
        return NULL
    if is_scalar(item):
        return _of_array([item])
    if table := json_files.certain_table(item):
        return frame_of_json(table)
    if isinstance(item, list):
        return _of_array(item)
    if series := _series(item):
        return series
    if refusal := building.too_long(len(item)):
        return refusal
    return Entries({name: value_of_json(each) for name, each in item.items()}, True)


def _series(item: dict[str, Any]) -> Array | None:
    """As pandas writes one whose rows are numbered, or any under orient="split"."""
    if item.keys() == {"name", "index", "data"}:
        names = item["index"]
        cells = item["data"]
        if not (isinstance(names, list) and isinstance(cells, list) and len(names) == len(cells)):
            return None
    elif all(map(str.isdecimal, item)):
        names = list(item)
        cells = list(item.values())
    else:
        return None
    vector = _vector(cells) if all(map(is_scalar, cells)) else None
    labels = _row_labels(names)
    return replace(vector, labels={0: labels}) if vector and labels is not None else vector


def frame_of_json(table: JsonTable) -> Value:
    if refusal := building.too_large(table.rows * len(table.columns)):
        return refusal
    columns = [pair for name in table.columns for pair in _columns(name, table)]
    index = {name: _of_array(cells) for name, cells in table.index.items()}
    return Frame(
        building.under_unique_names([k for k, _ in columns], [each for _, each in columns]),
        table.rows,
        _row_labels(table.row_names),
        {name: each for name, each in index.items() if isinstance(each, Array)},
    )


def _columns(name: str, table: JsonTable) -> Iterator[tuple[str, Value]]:
    """A column can be a table, whose own columns get names as R prints them."""
    cells = json_files.unboxed(table.columns[name])
    if name in table.levels:
        yield name, value_of(pd.Categorical(cells, dtype=table.levels[name]))
    elif inner := json_files.certain_table(cells):
        for part in inner.columns:
            yield from ((f"{name}.{k}", each) for k, each in _columns(part, inner))
    else:
        cells = [None if cell == {} else cell for cell in cells]
        yield name, (_vector(cells) if all(map(is_scalar, cells)) else None) or _list(cells)


def _row_labels(names: list[Any] | None) -> Flat | None:
    column = _vector(names) if names and all(map(is_scalar, names)) else None
    if column is None:
        return None
    if Kind.TEXT not in column.readings:
        return (
            texts(str(k).upper() for k in names or []) if column.is_logical else row_labels(column)
        )
    spelt = column.readings[Kind.TEXT]
    # An object's names are texts, though pandas had numbers.
    if all(isinstance(k, str) and k.isdecimal() and str(int(k)) == k for k in names or []):
        return row_labels(of_integers([int(k) for k in names or []]))
    return spelt


def _of_array(items: list[Any]) -> Value:
    """Equally long arrays in an array are the rows of a matrix."""
    shape = [len(items)]
    flat = items
    while flat and all(isinstance(each, list) and len(each) == len(flat[0]) > 0 for each in flat):
        shape.append(len(flat[0]))
        flat = [cell for each in flat for cell in each]
    if refusal := building.too_large(len(flat)):
        return refusal
    vector = _vector(flat) if all(map(is_scalar, flat)) else None
    return replace(vector, shape=tuple(shape)) if vector else _list(items)


def _list(items: list[Any]) -> Value:
    return building.too_long(len(items)) or Entries.in_order(map(value_of_json, items))


def _vector(items: list[Any]) -> Array | None:
    """None if they are of several kinds."""
    if numbers := json_files.numbers_among(items):
        return _numbers(numbers)
    kinds = set(map(type, items)) - {type(None)}
    if kinds == {str}:
        return _texts(items)
    known = [None if each == "NA" else each for each in items]
    if not set(map(type, known)) <= {bool, type(None)}:
        # json.dump writes pandas's missing text as NaN.
        known = [None if each != each else each for each in items]
        return _texts(known) if set(map(type, known)) <= {str, type(None)} else None
    flat = np.array(known, np.float64)
    return building.logicals(flat) if kinds else Array.of(Kind.NUMBER, flat)


def _numbers(items: list[Any]) -> Array:
    known = [None if each != each else each for each in items]
    if float in set(map(type, known)):
        return Array.of(Kind.NUMBER, np.array(known, np.float64))
    whole = of_integers(known)
    numbers = whole.readings[Kind.NUMBER]
    if not (np.abs(numbers) >= _DAY).any():
        return whole
    # pandas writes a date as milliseconds since 1970.
    return replace(whole, readings={**whole.readings, Kind.CLOCK: numbers / 1000})


def _texts(items: list[str | None]) -> Array:
    cells = texts(items)
    if set(items) <= {None, *SPELT_NUMBERS}:
        numbers = np.array([SPELT_NUMBERS.get(each or "NA") for each in items], np.float64)
        return Array({Kind.NUMBER: numbers, Kind.TEXT: cells}, numbers.shape)
    times = times_of(cells) if "" not in items else None
    return Array({**(times.readings if times else {}), Kind.TEXT: cells}, (len(items),))


def rounding_of(content: bytes) -> str:
    """In words, if a file's longest number has as many decimals as a program leaves unasked."""
    for decimals, program in _ROUNDINGS.items():
        if not re.search(rb"\.\d{%d}" % (decimals + 1), content):
            is_reached = re.search(rb"[\[:,\s]-?\d+\.\d{%d}" % decimals, content)
            return f"with at most {decimals} decimals, as from {program}" if is_reached else ""
    return ""
