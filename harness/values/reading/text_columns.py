"""What the cells of a text file's column are: numbers, logicals, dates or texts."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from harness.tables.decimal_marks import NumberReader, shows_decimal_comma
from harness.tables.files.missing import WRITTEN_MISSING
from harness.values.building import logicals
from harness.values.forms import Array, Flat, Kind, texts
from harness.values.reading import long_numbers
from python_impl.arrays import Floats

_MISSING = texts(sorted(WRITTEN_MISSING))
_LOGICALS = texts(["FALSE", "False", "false", "TRUE", "True", "true"])
_FIRST = 100  # cells, on which each reading is tried first
_ZONE = r"(Z| ?UTC|[-+]\d\d:?\d\d)$"
_DATE_LAYOUTS = ("%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%b-%Y", "%d %b %Y")
_YEAR_1000 = -3.1e10  # seconds
_MARKED_NUMBER = r"^[-+\x{2212}]?([\d.,'\x{2019}\s\pZ]+([eE][-+]?\d+)?|[iI]nf)$"


def column_of(cells: Flat, reader: NumberReader, number: int) -> Array:
    """A cell keeps its text too, in case the other side has texts in this column."""
    first = _first(cells)
    found = None
    if not _are_codes(cells, first):
        found = (
            _plain_numbers(cells, first, reader)
            or _logicals(cells, first)
            or times_of(cells)
            or _marked_numbers(cells, first, reader, number)
        )
    if found is None:
        return Array.of(Kind.TEXT, cells)
    numbers = found.readings.get(Kind.NUMBER)
    codes = None if numbers is None else long_numbers.of_cells(cells, numbers)
    return codes or replace(found, readings={**found.readings, Kind.TEXT: cells})


def _first(cells: Flat) -> Flat:
    return _cleaned(cells.drop_null()[:_FIRST]).drop_null()


def without_missing(cells: Flat) -> Flat:
    return pc.if_else(pc.is_in(cells, _MISSING), None, cells)


def _cleaned(cells: Flat) -> Flat:
    return without_missing(pc.utf8_trim_whitespace(cells))


def _all_match(cells: Flat, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(cells, pattern), min_count=0).as_py())


def _are_codes(cells: Flat, first: Flat) -> bool:
    """007 is no number."""
    if not pc.all(pc.ascii_is_decimal(first)).as_py():
        return False
    is_padded = pc.and_(pc.starts_with(cells, "0"), pc.greater(pc.binary_length(cells), 1))
    return bool(pc.any(pc.and_(is_padded, pc.ascii_is_decimal(cells))).as_py())


def _plain_numbers(cells: Flat, first: Flat, reader: NumberReader) -> Array | None:
    # Between semicolons, or as a worksheet's text, 1.250 may be a thousand and a quarter.
    may_be_thousands = reader.sheet.separator in (";", "") and not _all_match(first, r"^[^.]*$")
    if may_be_thousands and _all_match(first, r"^-?\d{1,3}(\.\d{3})*$"):
        return None
    with suppress(pa.ArrowInvalid):
        first.cast(pa.float64())
        try:
            numbers = cells.cast(pa.float64())
        except pa.ArrowInvalid:
            numbers = _cleaned(cells).cast(pa.float64())
        return Array.of(Kind.NUMBER, numbers.to_numpy(zero_copy_only=False))
    return None


def _logicals(cells: Flat, first: Flat) -> Array | None:
    if not pc.all(pc.is_in(first, _LOGICALS)).as_py():
        return None
    cleaned = _cleaned(cells)
    positions = pc.index_in(cleaned, _LOGICALS)
    if positions.null_count > cleaned.null_count:
        return None
    is_true = pc.greater_equal(positions, len(_LOGICALS) // 2)
    return logicals(is_true.cast(pa.float64()).to_numpy(zero_copy_only=False))


def times_of(cells: Flat) -> Array | None:
    first = _first(cells)
    if not len(first):
        return None
    if not _all_match(first, r"^\d{4}-\d\d-\d\d"):
        return _local_dates(cells, first)
    with suppress(pa.ArrowInvalid):
        cleaned = _cleaned(cells)
        if not _all_match(first, rf":.*{_ZONE}"):
            return Array.of(Kind.CLOCK, _seconds(cleaned, None))
        clock = _seconds(pc.replace_substring_regex(cleaned, _ZONE, ""), None)
        instant = _seconds(pc.replace_substring_regex(cleaned, " ?UTC$", "Z"), "UTC")
        return Array({Kind.INSTANT: instant, Kind.CLOCK: clock}, clock.shape)
    return None


def _local_dates(cells: Flat, first: Flat) -> Array | None:
    """As a spreadsheet writes them. If both day and month could come first, they stay texts."""
    if not _all_match(first, r"^\d+[-./ ]\w+[-./ ]\d+$"):
        return None
    cleaned = _cleaned(cells)
    readings = (pc.strptime(cleaned, layout, "s", error_is_null=True) for layout in _DATE_LAYOUTS)
    fitting = [_seconds(each, None) for each in readings if each.null_count == cleaned.null_count]
    fitting = [each for each in fitting if np.nanmin(each) > _YEAR_1000]  # and not 31/01/20
    return Array.of(Kind.CLOCK, fitting[0]) if len(fitting) == 1 else None


def _seconds(cells: Flat, zone: str | None) -> Floats:
    microseconds = cells.cast(pa.timestamp("us", zone)).cast(pa.int64())
    return np.asarray(microseconds.to_numpy(zero_copy_only=False) / 1e6)


def _marked_numbers(cells: Flat, first: Flat, reader: NumberReader, number: int) -> Array | None:
    """With decimal commas, or with marks between thousands."""
    if not _all_match(first, _MARKED_NUMBER):
        return None
    if any(map(shows_decimal_comma, first.to_pylist())) and (
        plain := _comma_numbers(cells, reader)
    ):
        return plain
    cleaned = _cleaned(cells)
    known = cleaned.is_valid().to_numpy(zero_copy_only=False)
    own = reader.sheet.columns[number]
    if not reader.sheet.separator and isinstance(own, pd.Series):
        found = reader.read(own[known].tolist())  # A worksheet knows which cells are true numbers.
        positions = np.arange(known.sum())
    else:
        distinct = cleaned.drop_null().unique()
        found = reader.read(distinct.to_pylist())
        positions = pc.index_in(cleaned.drop_null(), distinct).to_numpy(zero_copy_only=False)
    if found is None:
        return None
    numbers = np.full(len(cells), np.nan)
    numbers[known] = found[0][positions]
    return Array.of(Kind.NUMBER, numbers)


def _comma_numbers(cells: Flat, reader: NumberReader) -> Array | None:
    """A quick way for a text file's column that has no other mark than its decimal commas."""
    if not reader.sheet.separator or pc.any(pc.match_substring(cells, ".")).as_py():
        return None
    with suppress(pa.ArrowInvalid):
        numbers = pc.replace_substring(cells, ",", ".").cast(pa.float64())
        return Array.of(Kind.NUMBER, numbers.to_numpy(zero_copy_only=False))
    return None
