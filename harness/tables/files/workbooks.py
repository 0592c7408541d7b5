"""The sheets of a workbook: their cells, their tables, and which are only notes."""

import io
import re
import zipfile
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from harness.errors import HarnessError
from harness.tables.files import layouts
from harness.tables.files.cells import Rows, filled, filled_rows, has_a_column_of_numbers, is_number
from harness.tables.files.sheet import Sheet, TrueNumber, cell_text, refuse_several
from harness.tables.files.unpacking import check_zip

_NOTES = re.compile(
    r"(.*[\W_])?(notes?|read[\W_]?me|about|legend|comments?|remarks?|info(rmation)?|instructions?"
    r"|description|dictionary|codebook)\s*\d*",
    re.I,
)
# A result that is an empty text has the type str.
_BARE_FORMULA = re.compile(
    rb'<c r="(\w+)"(?:[^>]*><f[^<]*</f>|(?![^>]*t="str")[^>]*><f[^<]*</f>(?:<v ?/>|<v></v>))</c>'
)
_WORDS_OF_A_SENTENCE = 4
_LARGEST_CODE = 2**64


@dataclass(frozen=True)
class Worksheet:
    name: str
    grid: list[list[str]]  # from cell A1 on, with their spaces

    @cached_property
    def rows(self) -> Rows:
        return list(filled_rows(enumerate(self.grid, 1)))

    @property
    def is_notes(self) -> bool:
        """It is named so and has no column of numbers, or it is sentences without a result."""
        if _NOTES.fullmatch(self.name):
            return len(self.rows) < 3 or not has_a_column_of_numbers(self.rows[1:])
        if any(filled(cells) > 1 for _, cells in self.rows):
            return False
        lines = ["".join(cells) for _, cells in self.rows]
        if any(is_number(line) or re.search(r"\d[.,]\d", line) for line in lines):
            return False
        return 2 * sum(len(line.split()) >= _WORDS_OF_A_SENTENCE for line in lines) >= len(lines)


def worksheets(content: bytes) -> list[Worksheet]:
    """Those that have anything in them."""
    check_zip(content)
    book = pd.read_excel(
        io.BytesIO(content), sheet_name=None, header=None, dtype=object, na_filter=False
    )
    sheets = [Worksheet(name, _grid(frame)) for name, frame in book.items()]
    if not any(each.rows for each in sheets):
        raise HarnessError("It is empty.")
    return [each for each in sheets if each.rows]


def refuse_bare_formulas(content: bytes) -> None:
    """A program can save a formula without its result, and the cell would pass for an empty one."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if "/worksheets/" in name and (found := _BARE_FORMULA.search(archive.read(name))):
                raise HarnessError(
                    f"Cell {found[1].decode()} has a formula, but not its result. Open the "
                    "workbook in a spreadsheet program, and save it."
                )


def _grid(frame: pd.DataFrame) -> list[list[str]]:
    cells = frame.to_numpy(object, na_value="#N/A")  # pandas gives NaN for a formula's error.
    return [list(map(_text, row)) for row in cells]


def _text(cell: object) -> str:
    if isinstance(cell, int) and abs(cell) >= _LARGEST_CODE:  # pandas spells out 1e300.
        return TrueNumber(float(cell))
    return cell if isinstance(cell, str) else cell_text(cell)


def sheet_of_workbook(content: bytes, outcome: str) -> Sheet:
    """The one that has the outcome."""
    sheets = worksheets(content)
    named = [each for each in sheets if layouts.names_outcome(each.rows, outcome)]
    named = named or [each for each in sheets if layouts.heads_a_row(each.rows, outcome)]
    named = [each for each in named if not each.is_notes] or named
    refuse_several("sheets", [each.name for each in named], outcome)
    chosen = (named or [each for each in sheets if not each.is_notes] or sheets)[0]
    try:
        sheet = layouts.sheet_of_rows(chosen.rows, outcome, "row")
    except HarnessError as error:
        raise HarnessError(
            f"Sheet {chosen.name!r}: {error}" if sheets[1:] else str(error)
        ) from None
    if sheets[1:]:
        sheet.notes.append(f"The table is the sheet {chosen.name!r}.")
    return sheet
