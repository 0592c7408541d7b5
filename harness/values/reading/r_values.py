"""R's saved objects as values. plain_values.R says in what form live R saves its own."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from harness.tables.files.r_objects import RFrame, RObject
from harness.values import building
from harness.values.forms import (
    NEEDS_R,
    NULL,
    Array,
    Entries,
    Fitted,
    Flat,
    Frame,
    Kind,
    Opaque,
    Value,
    children,
    texts,
)

_NO_VALUES = {"CLO", "BUILTIN", "SPECIAL", "LANG", "SYM", "BCODE"}
_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}


def value_of_r(found: RObject) -> Value:
    classes = found.classes
    if found.type in ("NILVALUE", "NIL"):
        return NULL
    if found.type in _NO_VALUES:
        return Opaque("a function or a formula", is_value=False)
    if found.type in ("LGL", "INT", "REAL", "STR"):
        return building.too_large(len(found.parsed.value)) or _shaped(_vector(found), found)
    if found.type == "CPLX":
        halves = {"Re": found.parsed.value.real, "Im": found.parsed.value.imag}
        return Entries({k: Array.of(Kind.NUMBER, each) for k, each in halves.items()}, True)
    if found.type != "VEC":
        return NEEDS_R
    if frame := found.frame():
        # Without row names R counts no rows, whatever the columns hold.
        return _frame(frame) if "row.names" in found.attributes else NEEDS_R
    if classes and classes[0] in _OURS:
        return _OURS[classes[0]](dict(zip(found.listing("names"), found.items(), strict=True)))
    return NEEDS_R if set(classes) - {"list", "AsIs"} else _entries(found)


def _entries(found: RObject) -> Value:
    items = found.items()
    if refusal := building.too_long(len(items)):
        return refusal
    names = found.listing("names")
    if not any(names):
        return Entries.in_order(map(value_of_r, items))
    filled = (name or str(number) for number, name in enumerate(names, 1))
    return Entries(building.under_unique_names(filled, map(value_of_r, items)), True)


def _frame(found: RFrame) -> Value:
    names = []
    columns: list[Value] = []
    for name, item in zip(found.names, found.columns, strict=True):
        for suffix, column in _columns(value_of_r(item)).items():
            names.append(name + suffix)
            columns.append(column)
    labels = _labels(found.row_names) if found.row_names else None
    frame = Frame(building.under_unique_names(names, columns), found.rows, labels)
    return building.too_large(found.rows * len(columns)) or frame


def _columns(value: Value) -> dict[str, Value]:
    """A column can be a matrix or a table, whose own columns get names as R prints them."""
    if isinstance(value, Frame):
        return {f".{name}": column for name, column in value.columns.items()}
    if not isinstance(value, Array):
        return {"": value}
    if len(value.shape) != 2 or value.shape[1] == 1:
        return {"": replace(value, shape=(value.size,), labels={})}
    names = value.labels[1].tolist() if 1 in value.labels else range(1, value.shape[1] + 1)
    return {f".{name}": value.column(number) for number, name in enumerate(names)}


def _vector(found: RObject) -> Array:
    classes = found.classes
    if found.type == "STR":
        return Array.of(Kind.TEXT, texts(found.values()))
    if "integer64" in classes:
        return building.whole_numbers(*found.whole_numbers())
    if "factor" in classes:
        levels = [level or ("" if level == "" else "<NA>") for level in found.listing("levels")]
        return building.factor(found.codes(), levels, "ordered" in classes)
    numbers = found.numbers()
    if "Date" in classes:
        return Array.of(Kind.CLOCK, numbers * _SECONDS["days"])
    if "POSIXct" in classes:
        return _times(numbers, next(iter(found.listing("tzone")), None))
    if "difftime" in classes:
        seconds = numbers * _SECONDS[found.listing("units")[0]]
        return Array({Kind.DURATION: seconds, Kind.NUMBER: numbers}, numbers.shape)
    return building.logicals(numbers) if found.type == "LGL" else Array.of(Kind.NUMBER, numbers)


def _times(seconds: np.ndarray, zone: str | None) -> Array:
    """A time without a zone of its own is shown in this machine's, as R shows it."""
    known = np.isfinite(seconds)
    moments = pd.to_datetime(np.where(known, seconds, 0).astype(np.int64), unit="s", utc=True)
    clock = building.times(moments.tz_convert(f"dateutil/{zone or ''}")).readings[Kind.CLOCK]
    offsets = clock - np.where(known, seconds, 0).astype(np.int64)
    return Array({Kind.INSTANT: seconds, Kind.CLOCK: seconds + offsets}, seconds.shape)


def _shaped(vector: Array, found: RObject) -> Array:
    """With the dimensions and the names of `found`."""
    shape = tuple(map(int, found.listing("dim"))) or vector.shape
    if len(shape) > 1:  # R stores a matrix column by column.
        vector = vector.elements(np.arange(vector.size).reshape(shape, order="F").ravel())
    attributes = found.attributes
    names = attributes["dimnames"].items() if "dimnames" in attributes else []
    if not names and "names" in attributes and len(shape) == 1:
        names = [attributes["names"]]
    # Digits from table or tapply name groups. They stay texts, to tell them from row numbers.
    has_groups = "table" in found.classes or len(found.listing("dim")) == 1
    labels = {
        axis: texts(each.values()) if has_groups else _labels(each)
        for axis, each in enumerate(names)
        if each.type == "STR"
    }
    return replace(vector, shape=shape, labels=labels)


def _labels(found: RObject) -> Flat:
    return building.labels_of(texts(found.values())) if found.type == "STR" else found.numbers()


def _packed_texts(fields: dict[str, RObject]) -> Array:
    missing = fields["missing"].numbers() == 1
    joined = (fields["bytes"].parsed.value or b"").decode(errors="backslashreplace")
    flat = pc.split_pattern(texts([joined]), "\0").flatten()[: len(missing)]
    return _shaped(
        Array.of(Kind.TEXT, pc.if_else(pa.array(missing), None, flat)), fields["missing"]
    )


def _opaque(fields: dict[str, RObject]) -> Value:
    said: dict[str, Any] = {name: each.values()[0] for name, each in fields.items()}
    refusal = {"elements": building.too_large, "entries": building.too_long}.get(said["holds"])
    too_much = refusal(said["size"]) if refusal else None
    return too_much or Opaque(said["holds"], bool(said.get("is_value", True)))


def _fitted(fields: dict[str, RObject]) -> Fitted:
    return Fitted(
        fields["class_name"].values()[0],
        fields["family"].values()[0],
        children(value_of_r(fields["parts"])),
        children(value_of_r(fields["fields"])),
    )


_OURS: dict[str, Callable[[dict[str, RObject]], Value]] = {
    "packed texts": _packed_texts,
    "opaque value": _opaque,
    "fitted value": _fitted,
}
