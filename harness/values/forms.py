"""The forms that a value can have."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Self, TypeAlias

import numpy as np
import pyarrow as pa

from python_impl.arrays import Ints

Flat: TypeAlias = Any
"""Elements in a row: doubles with NaN for a missing one, or Arrow's strings with null."""


class Kind(StrEnum):
    NUMBER = "numbers"
    TEXT = "texts"
    INSTANT = "times with a zone"  # seconds since 1970
    CLOCK = "dates"  # the same, as a calendar and a clock on the spot show them
    DURATION = "durations"  # seconds


class Index(StrEnum):
    """What the index of a Series says."""

    COUNT = "0, 1, 2, ..., as pandas numbers rows by default"
    ROWS = "labels without a name"
    GROUPS = "labels with a name, as groupby gives them"


@dataclass(frozen=True)
class Array:
    """A scalar, a vector, a factor or a matrix. Its elements are stored row by row.

    Some can be read as several kinds: a factor of 0 and 1, or a column of a text file. The first
    reading is the usual one.
    """

    readings: Mapping[Kind, Flat]
    shape: tuple[int, ...]
    labels: Mapping[int, Flat] = field(default_factory=dict)  # by axis
    levels: tuple[str, ...] | None = None
    is_ordered: bool = False
    is_logical: bool = False
    is_null: bool = False  # NULL or None
    table: "Frame | None" = None  # of a Series whose index has names, as ``groupby`` gives one
    is_cut: bool = False  # It stands for the first rows of R's.
    index: Index | None = None  # of a Series

    @classmethod
    def of(cls, kind: Kind, flat: Flat) -> Self:
        return cls({kind: flat}, (len(flat),))

    @classmethod
    def of_labels(cls, labels: Flat) -> Self:
        return cls.of(Kind.TEXT if is_text(labels) else Kind.NUMBER, labels)

    @property
    def kind(self) -> Kind:
        return next(iter(self.readings))

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def has_long_numbers(self) -> bool:
        """Whole numbers that are kept as digits too, since a double would round them."""
        return self.kind is Kind.TEXT and Kind.NUMBER in self.readings and self.levels is None

    def elements(self, positions: Ints) -> "Array":
        """A vector of these elements, without labels."""
        readings = {kind: flat.take(positions) for kind, flat in self.readings.items()}
        shape = (len(positions),)
        return replace(self, readings=readings, shape=shape, labels={}, table=None, index=None)

    def column(self, number: int) -> "Array":
        rows, columns = self.shape
        labels = {0: self.labels[0]} if 0 in self.labels else {}
        return replace(self.elements(np.arange(rows) * columns + number), labels=labels)


@dataclass(frozen=True)
class Frame:
    columns: Mapping[str, "Value"]
    rows: int
    row_labels: Flat | None = None
    index: Mapping[str, Array] = field(default_factory=dict)  # pandas's, where it has names
    counted: Flat | None = None  # A file's row names, where they only count from 0 or 1.
    has_groups: bool = False  # Its columns are the groups of a crosstab or a pivot.


@dataclass(frozen=True)
class Entries:
    """A list or a dict. Entries without names stand under their positions, counted from 1."""

    entries: Mapping[str, "Value"]
    is_named: bool

    @classmethod
    def in_order(cls, values: Iterable["Value"]) -> Self:
        return cls({str(number): each for number, each in enumerate(values, 1)}, False)


@dataclass(frozen=True)
class Steps(Entries):
    """Pieces of a value, each under the way to it, as in ``$estimate[2]``."""


@dataclass(frozen=True)
class Fitted:
    """A model or another object with a class."""

    class_name: str
    family: str = ""  # the class in R that it stands for; empty if we know no counterpart
    parts: Mapping[str, "Value"] = field(default_factory=dict)  # what is compared, in R's names
    fields: Mapping[str, "Value"] = field(default_factory=dict)  # all else that --pair can reach
    # If Python's was fitted by iteration, and not by R's own routine: by how many standard errors
    # that routine is known to stop short.
    stops_short: float | None = None


@dataclass(frozen=True)
class Opaque:
    """Something that cannot be compared."""

    holds: str
    is_value: bool = True  # A function, a formula or a plot is none.
    is_too_large: bool = False


Value: TypeAlias = Array | Frame | Entries | Fitted | Opaque

NULL = Array({Kind.NUMBER: np.array([np.nan])}, (1,), is_null=True)
NEEDS_R = Opaque("an object with a class, which only live R can read")
ANY_LINEAR = "linear"  # the family of Python's linear models, which stand for several of R's


def texts(items: Iterable[str | None]) -> Flat:
    return pa.array(items, pa.large_string())


def is_text(flat: Flat) -> bool:
    return not isinstance(flat, np.ndarray)


def text_of(value: Value | None) -> str | None:
    """None unless it is a single text."""
    if isinstance(value, Array) and value.size == 1 and value.kind is Kind.TEXT:
        return str(value.readings[Kind.TEXT][0].as_py() or "")
    return None


def children(value: Value) -> Mapping[str, Value]:
    match value:
        case Frame():
            return value.columns
        case Entries():
            return value.entries
        case Fitted():
            return value.parts
    return {}


def needs_r(value: Value) -> bool:
    return value is NEEDS_R or any(map(needs_r, children(value).values()))


def with_children(value: Value, new: Mapping[str, Value]) -> Value:
    match value:
        case Frame():
            return replace(value, columns=new)
        case Entries():
            return replace(value, entries=new)
        case Fitted():
            return replace(value, parts=new)
    return value


def described(value: Value) -> str:
    match value:
        case Array():
            return _described_array(value)
        case Frame():
            return f"a table of {counted(value.rows, 'row')} by {len(value.columns):,}"
        case Entries():
            return f"a list of {len(value.entries):,}"
        case Fitted():
            return f"an object of class {value.class_name}"
    return value.holds


def _described_array(array: Array) -> str:
    if array.is_null:
        return "nothing"
    kind = "logicals" if array.is_logical else str(array.kind)
    if array.levels is not None:
        return f"a factor of length {array.size:,}"
    if array.shape == (1,):
        return f"one {kind.replace('s with', ' with').removesuffix('s')}"
    return f"{' by '.join(f'{each:,}' for each in array.shape)} {kind}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
