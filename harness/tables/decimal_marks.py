"""Numbers that are written as text: whether a point or a comma marks their decimals.

Each column is judged by its own cells. Only a column of cells such as 1,250, which read both ways,
is held against the way that the file is written.
"""

import math
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse

import numpy as np

from harness.tables.files.sheet import Odd, Sheet, TrueNumber

MARKS = {"point": ".", "comma": ","}
_OTHER = {".": ",", ",": "."}
_EITHER_WAY = re.compile(r"[-+\N{MINUS SIGN}]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    mark: re.compile(
        rf"[-+]?[1-9](\d{{0,2}}([{other}\s'\N{{RIGHT SINGLE QUOTATION MARK}}]\d{{3}})+)"
    )
    for mark, other in _OTHER.items()
}
_MARKED = re.compile(r"[.,]\d")
_PAIR = re.compile(r"([1-9]\d?),([1-9]\d?)")


class UnclearError(Exception):
    """Some cells can be read in two ways."""

    def __init__(self, cells: Collection[str], as_list: bool = False) -> None:
        self.cells = cells
        self.as_list = as_list  # The other reading is a list of codes, and not thousands.


@dataclass(frozen=True)
class NumberReader:
    sheet: Sheet
    used: Sequence[int]  # the columns that were not dropped
    chosen: str | None = None  # the user's mark, for the columns that are unclear

    def read(self, cells: Sequence[str]) -> tuple[np.ndarray, str] | None:
        """The numbers and their decimal mark; None if no one mark makes numbers of all cells."""
        texts = _texts(cells)
        if self._is_as_r_reads(texts):
            with suppress(ValueError):
                return np.array(cells, np.float64), "."
        unclear = set(filter(_EITHER_WAY.fullmatch, texts))
        marks = _fitting(texts - unclear)
        if not marks:
            return None
        if _could_be_lists(set(cells)) and "," not in (self._usual, self.chosen):
            lists = {text for text in texts if "," in text}
            codes = {code for text in lists for code in text.split(",")}
            # Each code also stands alone, and none could be a half.
            if self._usual == "." and codes <= texts and "5" not in codes:
                return None
            raise UnclearError(lists, as_list=True)
        mark = self._mark(texts, unclear, marks)
        values = [number(cell, "." if isinstance(cell, TrueNumber) else mark) for cell in cells]
        return np.array(values, np.float64), mark

    def _is_as_r_reads(self, texts: set[str]) -> bool:
        """A quick way for most columns: a cell shows that any point is a decimal point."""
        if any("_" in text for text in texts):
            return False
        pointed = [text for text in texts if "." in text]
        return not pointed or not all(map(_EITHER_WAY.fullmatch, pointed))

    def _mark(self, texts: set[str], unclear: set[str], marks: list[str]) -> str:
        if not unclear:
            return marks[0]
        mark = self._settled(texts, unclear, marks) or self.chosen
        if mark is None or mark not in marks:
            raise UnclearError(unclear)
        return mark

    def _settled(self, texts: set[str], unclear: set[str], marks: list[str]) -> str | None:
        seen = {text[-4] for text in unclear}
        clear = texts - unclear
        # Beside 869, 3,556 is likely to be thousands; beside 0.9, 1,343 is not.
        has_hundreds = 100 <= max((abs(number(k, marks[0])) for k in clear), default=0) < 1000
        if len(marks) == 1:
            shown = all(any(mark in text for text in clear) for mark in seen - set(marks))
            return marks[0] if shown or has_hundreds else None
        if len(seen) > 1 or self._usual is None:
            return None
        (mark,) = seen
        is_padded = any(text.endswith("0") for text in unclear)  # R never writes 1,250 for 1.25.
        if mark != self._usual:
            return self._usual if has_hundreds and (is_padded or self._shown) else None
        if self.sheet.separator == "," or not is_padded:
            return mark
        return mark if mark == "." and not has_hundreds else None

    @cached_property
    def _usual(self) -> str | None:
        """The decimal mark of the program that wrote a text file, unless its columns differ."""
        separator = self.sheet.separator
        if not separator or len(self._shown) > 1:
            return None
        if separator == ",":
            return None if "," in self._shown else "."
        return next(iter(self._shown), "," if separator == ";" else ".")

    @cached_property
    def _shown(self) -> set[str]:
        """The marks that are beyond doubt in some column."""
        shown: set[str] = set()
        for column in (self.sheet.columns[k] for k in self.used):
            if isinstance(column, Odd) or column.dtype.kind != "O":
                continue
            texts = {cell for cell in column.tolist() if type(cell) is str}
            marks = _fitting(set(filter(has_mark, filterfalse(_EITHER_WAY.fullmatch, texts))))
            if len(marks) == 1 and not _could_be_lists(texts):
                shown.add(marks[0])
        return shown


def number(cell: str, mark: str) -> float:
    """NaN for a cell that is no number with this decimal mark."""
    whole, found, decimals = cell.replace("\N{MINUS SIGN}", "-").partition(mark)
    if len(whole) > 4 and _GROUPED[mark].fullmatch(whole):
        whole = re.sub(r"[^-\d]", "", whole)
    if _OTHER[mark] in whole or "_" in cell:
        return np.nan
    try:
        return float(f"{whole}.{decimals}" if found else whole)
    except ValueError:
        return np.nan


def shows_decimal_comma(text: str) -> bool:
    """It can be neither thousands nor a list."""
    return "," in text and not (_EITHER_WAY.fullmatch(text) or _PAIR.fullmatch(text))


def has_mark(text: str) -> bool:
    return bool(_MARKED.search(text))


def _texts(cells: Sequence[str]) -> set[str]:
    return {cell for cell in cells if not isinstance(cell, TrueNumber)}


def _fitting(texts: set[str]) -> list[str]:
    return [mark for mark in _OTHER if not any(math.isnan(number(text, mark)) for text in texts)]


def _could_be_lists(texts: set[str]) -> bool:
    """As 1,2 beside 1 and 2: the answers to a question that allows several."""
    matches = [_PAIR.fullmatch(text) for text in texts if "," in text]
    pairs = [match.groups() for match in matches if match and match[1] != match[2]]
    if not pairs or len(pairs) < len(matches) or any("." in text for text in texts):
        return False
    return all(int(a) < int(b) for a, b in pairs) or all(texts.issuperset(k) for k in pairs)
