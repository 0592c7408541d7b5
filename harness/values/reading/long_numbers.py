"""Whole numbers that a double cannot hold. Like ``building.whole_numbers``, they keep digits."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from harness.limits import LARGEST_EXACT
from harness.values.forms import Array, Flat, Kind, texts
from python_impl.arrays import Floats

_NO_DECIMALS = r"[.,]00?$"
_SPELT_OUT = r"^[-+\x{2212}]?(\d+|\d{1,3}([.,'\x{2019}\pZ]\d{3})+)([.,]00?)?$"


def of_integers(items: Sequence[int | None]) -> Array:
    numbers = np.array(items, np.float64)
    if not (np.abs(numbers) >= LARGEST_EXACT).any():
        return Array.of(Kind.NUMBER, numbers)
    digits = texts([None if each is None else str(each) for each in items])
    return Array({Kind.TEXT: digits, Kind.NUMBER: numbers}, numbers.shape)


def of_decimals(column: pd.Series) -> Array | None:
    """A database's, or Python's own integers. None unless all are whole and some are long."""
    if column.dtype != object or pd.api.types.infer_dtype(column) not in ("decimal", "integer"):
        return None
    known = column.dropna().tolist()
    if max(map(abs, known), default=0) < LARGEST_EXACT or any(each != int(each) for each in known):
        return None
    return of_integers([None if pd.isna(each) else int(each) for each in column.tolist()])


def of_cells(cells: Flat, numbers: Floats) -> Array | None:
    """None unless all are whole and some are long. With an exponent, a long one is a double."""
    largest = max(np.fmax.reduce(numbers, initial=0), -np.fmin.reduce(numbers, initial=0))
    if largest < LARGEST_EXACT or not np.array_equal(numbers, np.rint(numbers), equal_nan=True):
        return None
    missing = np.isnan(numbers)
    is_long = np.abs(numbers) >= LARGEST_EXACT
    spelt = pc.utf8_trim_whitespace(cells).filter(pa.array(is_long))
    if not pc.all(pc.match_substring_regex(spelt, _SPELT_OUT)).as_py():
        return None
    bare = pc.replace_substring_regex(spelt, rf"{_NO_DECIMALS}|[^-\d\x{{2212}}]", "")
    bare = pc.replace_substring(bare, "\N{MINUS SIGN}", "-")
    short = np.where(is_long | missing, 0, numbers).astype(np.int64)
    digits = pa.array(short, mask=missing).cast(pa.large_string())
    joined = bare.combine_chunks() if isinstance(bare, pa.ChunkedArray) else bare
    digits = pc.replace_with_mask(digits, pa.array(is_long), joined)
    return Array({Kind.TEXT: digits, Kind.NUMBER: numbers}, numbers.shape)
