"""The elements of two arrays side by side."""

from dataclasses import dataclass, replace
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from harness.values.forms import Array, Flat, Kind, is_text, texts
from python_impl.arrays import Floats, Ints


@dataclass(frozen=True)
class Elements:
    """As numbers. A text stands as its position among `texts`, and a missing element as NaN."""

    kind: Kind
    r: Floats
    python: Floats
    texts: Flat | None = None
    are_logical: tuple[bool, bool] = (False, False)
    are_digits: bool = False  # The texts are whole numbers that are too long for a double.
    columns: int = 1  # of the matrix that they fill, row by row

    def at(self, positions: Ints) -> "Elements":
        return replace(self, r=self.r[positions], python=self.python[positions], columns=1)

    def in_shape(self, shape: tuple[int, ...]) -> "Elements":
        is_matrix = len(shape) > 1 and 0 < shape[-1] < len(self.r)
        return replace(self, columns=shape[-1] if is_matrix else 1)

    @property
    def matrices(self) -> tuple[Floats, Floats]:
        return self.r.reshape(-1, self.columns), self.python.reshape(-1, self.columns)

    def both_ways(self) -> list[tuple[str, str, Floats, Floats]]:
        """Either side may have made a mistake: its name, the other's, and their elements."""
        return [("Python", "R", self.python, self.r), ("R", "Python", self.r, self.python)]

    def shown(self, position: int) -> tuple[str, str]:
        """R's element and Python's, with enough digits to tell them apart."""
        pair = (self.r[position], self.python[position])
        for digits in (7, 10, 13, 17):
            r, python = (self.text(pair[side], digits, self.are_logical[side]) for side in (0, 1))
            hides_a_fraction = r.lstrip("-").isdigit() and digits < 17 and pair[0] % 1 > 0
            if hides_a_fraction:
                continue
            if r != python and (digits > 7 or abs(pair[0] - pair[1]) > 1e-5 * abs(pair[0])):
                break
        return r, python

    def text(self, element: float, digits: int = 7, is_logical: bool = False) -> str:
        if np.isnan(element):
            return "missing"
        if self.texts is not None:
            text = normalize("NFC", self.texts[int(element)].as_py())
            cut = text if len(text) <= 200 else f"{text[:200]}..."
            return str(cut) if self.are_digits else repr(cut)
        if self.kind in (Kind.CLOCK, Kind.INSTANT) and abs(element) < 2e11:
            moment = str(np.datetime64(round(element * 1e6), "us")).replace("T", " ")
            moment = moment.removesuffix(".000000").removesuffix(" 00:00:00")
            return f"{moment} UTC" if self.kind is Kind.INSTANT else moment
        if is_logical:
            return "TRUE" if element else "FALSE"
        is_whole = abs(element) < 1e15 and element == round(element)
        number = f"{element + 0:.0f}" if is_whole else f"{element:.{digits}g}"
        return f"{number} s" if self.kind is Kind.DURATION else number


def _common_kind(r: Array, python: Array) -> Kind | None:
    """None for whole numbers that no double holds, too."""
    if (r.has_long_numbers or python.has_long_numbers) and _are_numbers(r, python):
        return None
    return next((kind for kind in r.readings if kind in python.readings), None)


def _are_numbers(*arrays: Array) -> bool:
    return all(Kind.NUMBER in each.readings for each in arrays)


def are_identical(r: Array, python: Array) -> bool:
    """A quick look, which spares most columns of a large table the rest."""
    kind = _common_kind(r, python)
    return kind is not None and same_flat(r.readings[kind], python.readings[kind])


def same_flat(first: Flat, second: Flat) -> bool:
    if is_text(first) != is_text(second):
        return False
    if is_text(first):
        return bool(_chunked(first).equals(_chunked(second)))
    return np.array_equal(first, second)


def elements_of(r: Array, python: Array) -> Elements | None:
    """None if they are of different kinds. What is all missing has no kind."""
    kind = _common_kind(r, python)
    if kind is None:
        if _are_numbers(r, python):
            return Elements(Kind.TEXT, *coded(_digits(r), _digits(python)), are_digits=True)
        if _is_all_missing(python):
            return elements_of(r, _missing_like(r, python.size))
        return elements_of(_missing_like(python, r.size), python) if _is_all_missing(r) else None
    if kind is Kind.TEXT:
        return Elements(kind, *coded(r.readings[kind], python.readings[kind]))
    are_logical = (r.is_logical, python.is_logical)
    return Elements(kind, r.readings[kind], python.readings[kind], None, are_logical)


def _digits(array: Array) -> Flat:
    if array.has_long_numbers:
        return array.readings[Kind.TEXT]
    numbers = array.readings[Kind.NUMBER].tolist()
    return texts(None if k != k else str(int(k) if k.is_integer() else k) for k in numbers)


def coded(r: Flat, python: Flat) -> tuple[Floats, Floats, Flat]:
    """Texts as their positions among the distinct ones of both sides; and those."""
    joined = pa.chunked_array([*_chunks(r), *_chunks(python)], r.type).combine_chunks()
    if not pc.all(pc.string_is_ascii(joined)).as_py():  # macOS writes an accent as a second letter.
        joined = pc.utf8_normalize(joined, "NFD")
    encoded = joined.dictionary_encode()
    codes = encoded.indices.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return codes[: len(r)], codes[len(r) :], encoded.dictionary


def _chunks(flat: Flat) -> list[Flat]:
    return flat.chunks if isinstance(flat, pa.ChunkedArray) else [flat]


def _chunked(flat: Flat) -> Flat:
    return pa.chunked_array(_chunks(flat), flat.type)


def _is_all_missing(array: Array) -> bool:
    flat = array.readings[array.kind]
    return bool(flat.null_count == len(flat) if is_text(flat) else pd.isna(flat).all())


def _missing_like(array: Array, size: int) -> Array:
    if array.kind is Kind.TEXT:
        return Array.of(Kind.TEXT, pa.nulls(size, pa.large_string()))
    return Array.of(array.kind, np.full(size, np.nan))


def are_whole(numbers: Floats) -> bool:
    def check(part: Floats) -> bool:
        return bool(((part == np.rint(part)) | np.isnan(part)).all())

    return check(numbers[:100]) and check(numbers)


def distances(elements: Elements) -> Floats:
    """Missing equals only missing, and an infinity only itself."""
    r = elements.r
    python = elements.python
    with np.errstate(invalid="ignore", over="ignore"):
        apart = np.nan_to_num(np.abs(r - python), nan=np.inf, posinf=np.inf)
    return np.where((r == python) | (np.isnan(r) & np.isnan(python)), 0.0, apart)
