"""A table of a text file or a worksheet, with its cells as they are; and that table as a value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from harness.errors import HarnessError, listed
from harness.tables.decimal_marks import NumberReader, UnclearError
from harness.tables.files.sheet import Sheet
from harness.tables.files.strays import Cell
from harness.tables.headings import holds_row_names
from harness.values.building import under_unique_names
from harness.values.forms import Array, Flat, Frame, Kind
from harness.values.reading.text_columns import column_of

_DECIMAL = re.compile(r"-?\d+\.\d{4,}(e[-+]\d+)?")


@dataclass(frozen=True)
class Margins:
    """What was found around a table's cells."""

    place_word: str = "row"
    above: Sequence[Cell] = ()
    strays: Sequence[Cell] = ()  # beside the table or below it
    empty_rows: dict[int, int] = field(default_factory=dict)  # passed over: places, by position
    doubt: str = ""  # about a row that was read, and may be none


@dataclass(frozen=True)
class RawTable:
    names: Sequence[str]
    columns: Sequence[Flat]
    sheet: Sheet  # Its cells show how the file writes its numbers.
    margins: Margins
    has_blanks: bool = False  # It has one thing for a missing text and an empty one.

    def frame(self, mark: str | None) -> Frame:
        names = self.names
        if _lacks_a_header(names):
            raise HarnessError("Its first row holds numbers, and no names. Save it with a header.")
        reader = NumberReader(self.sheet, range(len(names)), mark)
        columns = [self._column(reader, number) for number in range(len(names))]
        rows = len(self.columns[0]) if self.columns else 0
        if len(names) > 1 and holds_row_names(names[0]):
            labels = row_labels(columns[0])
            counted = columns[0].readings.get(Kind.NUMBER) if labels is None else None
            return Frame(under_unique_names(names[1:], columns[1:]), rows, labels, counted=counted)
        return Frame(under_unique_names(names, columns), rows)

    def _column(self, reader: NumberReader, number: int) -> Array:
        try:
            return column_of(self.columns[number], reader, number)
        except UnclearError as unclear:
            raise HarnessError(
                f"Column {self.names[number]!r} has {listed(map(repr, sorted(unclear.cells)), 3)}, "
                "where the mark is ambiguous. Name the decimal mark with --decimal point or "
                "--decimal comma."
            ) from None


def _lacks_a_header(names: Sequence[str]) -> bool:
    """Several columns may well be called 0.25, 0.5 and 0.75, but hardly one alone."""
    is_lone_number = len(names) == 1 and re.fullmatch(r"-?\d+\.\d+", names[0])
    return bool(is_lone_number) or any(map(_DECIMAL.fullmatch, names))


def row_labels(column: Array) -> Flat | None:
    """None for R's 1, 2, 3 and pandas's 0, 1, 2, which say nothing."""
    if column.kind is not Kind.NUMBER or column.is_logical:
        return column.readings[Kind.TEXT]
    numbers = column.readings[Kind.NUMBER]
    if any(np.array_equal(numbers, np.arange(len(numbers)) + first) for first in (0, 1)):
        return None
    texts = column.readings.get(Kind.TEXT)
    if texts is None or np.array_equal(numbers, np.rint(numbers)):
        return numbers
    # Sections 1.1 and 1.10 are two.
    return numbers if len(pd.unique(numbers)) == len(texts.unique()) else texts
