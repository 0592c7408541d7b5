"""Values from their elements, whichever language or file they come from."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from harness import limits
from harness.values.forms import Array, Flat, Kind, Opaque, Value, is_text, texts
from python_impl.arrays import Floats, Ints

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?(e[-+]\d+)?")
_LOGICALS = {"FALSE": 0.0, "TRUE": 1.0}


def too_large(elements: float) -> Opaque | None:
    if elements <= limits.MOST["elements of a value"]:
        return None
    return Opaque(f"{elements:,.0f} elements", is_too_large=True)


def too_long(entries: float) -> Opaque | None:
    if entries <= limits.MOST["entries of a list"]:
        return None
    return Opaque(f"a list of {entries:,.0f} entries", is_too_large=True)


def logicals(flat: Floats) -> Array:
    return Array({Kind.NUMBER: flat}, flat.shape, is_logical=True)


def whole_numbers(flat: Ints, missing: np.ndarray | None = None) -> Array:
    """Those too long for a double, as some identifiers are, are compared by their digits."""
    numbers = flat.astype(np.float64)
    if missing is not None:
        numbers[missing] = np.nan
    if not (np.abs(numbers) >= limits.LARGEST_EXACT).any():
        return Array.of(Kind.NUMBER, numbers)
    digits = pa.array(flat, mask=missing).cast(pa.large_string())
    return Array({Kind.TEXT: digits, Kind.NUMBER: numbers}, flat.shape)


def long_numbers(numbers: Sequence[int | None]) -> Array:
    """Python's whole numbers, which have no limit."""
    digits = [None if each is None else str(Decimal(each)) for each in numbers]
    doubles = np.array([float(each or "nan") for each in digits])
    return Array({Kind.TEXT: texts(digits), Kind.NUMBER: doubles}, doubles.shape)


def factor(codes: Ints, levels: Sequence[str], is_ordered: bool) -> Array:
    """`codes` count from 0, and -1 is missing. Levels such as 0 and 1 can be read as numbers."""
    readings = {Kind.TEXT: texts(levels).take(pa.array(codes, mask=codes < 0))}
    if all(level in _LOGICALS or _NUMBER.fullmatch(level) for level in levels):
        numbers = [float(_LOGICALS.get(level, level)) for level in levels]
        readings[Kind.NUMBER] = np.array([*numbers, np.nan])[codes]
    return Array(readings, codes.shape, levels=tuple(levels), is_ordered=is_ordered)


def times(moments: pd.DatetimeIndex) -> Array:
    readings = {Kind.CLOCK: _seconds(moments.tz_localize(None))}
    if moments.tz is not None:
        readings = {Kind.INSTANT: _seconds(moments.tz_convert(None)), **readings}
    return Array(readings, (len(moments),))


def _seconds(moments: pd.DatetimeIndex) -> Floats:
    elapsed = moments.to_numpy() - np.datetime64(0, "s")
    return np.asarray(elapsed / np.timedelta64(1, "s"))


def labels_of(flat: Flat) -> Flat:
    """R keeps row numbers as texts, and pandas as numbers. Here both are numbers."""
    if not (is_text(flat) and pc.all(pc.ascii_is_decimal(flat)).as_py()):
        return flat
    is_code = pc.any(pc.match_substring_regex(flat, r"^0.|.{16}")).as_py()
    return flat if is_code else flat.cast(pa.float64()).to_numpy(zero_copy_only=False)


def under_unique_names(names: Iterable[str], values: Iterable[Value]) -> dict[str, Value]:
    """A name that comes again gets a number, as both R and pandas give it one."""
    seen: Counter[str] = Counter()
    found: dict[str, Value] = {}
    for name, value in zip(names, values, strict=True):
        unique = name
        while unique in found:
            seen[name] += 1
            unique = f"{name}.{seen[name]}"
        found[unique] = value
    return found
