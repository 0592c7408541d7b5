"""Cells that lie outside a table: above its header, beside it or below it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from harness.errors import listed
from harness.tables.cells import Row, Rows, filled, holds_numbers, is_number, usual_filling
from harness.tables.sheet import plain

_WORDS = re.compile(r"[^\W\d]{4}|[^\W\d] ")
_NUMBER_WORDS = re.compile(r"[-+]?inf(inity)?|null|none", re.I)
_LONGEST_SHOWN = 60  # characters


@dataclass(frozen=True)
class Cell:
    row: int  # from 1
    column: int  # from 0
    text: str
    heading: str = ""  # of the table's column, if it stands in one

    def in_words(self, place_word: str) -> str:
        """Its address as a spreadsheet shows it, and its text."""
        text = plain(self.text)
        shown = text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."
        line = f" in line {self.row}" if place_word == "line" else ""
        return f"cell {_letters(self.column)}{self.row}{line} ({shown!r})"


def _letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)


def cells_of(rows: Rows, names: Sequence[str] = ()) -> list[Cell]:
    return [
        Cell(place, column, text, names[column] if column < len(names) else "")
        for place, cells in rows
        for column, text in enumerate(cells)
        if text
    ]


def cells_in(rows: Rows, columns: Iterable[int]) -> list[Cell]:
    wanted = list(columns)
    return [Cell(place, k, row[k]) for place, row in rows for k in wanted if any(row[k : k + 1])]


def in_words(cells: Sequence[Cell], place_word: str) -> str:
    return listed((cell.in_words(place_word) for cell in cells), 3)


def columns_beside(names: Sequence[str], counts: Sequence[int], rows: int) -> list[int]:
    """Those that are no part of the table. `counts` has the filled cells below each name.

    A column of the table has a heading or is mostly filled. Past an empty column it needs both.
    """
    beside = []
    has_begun = False
    is_apart = False
    for number, (name, count) in enumerate(zip(names, counts, strict=True)):
        signs = (bool(name), 2 * count > rows)
        if all(signs) or (any(signs) and not is_apart):
            has_begun = True
            is_apart = False
        else:
            beside.append(number)
            is_apart = has_begun
    return beside


def rows_below(names: Sequence[str], first: Rows, last: Rows) -> int:
    """How many of the `last` rows are notes below the table, which begins with the `first`.

    A row of the table may have a single cell too. So a note must stand apart, or under no heading,
    or be words under numbers.
    """
    most = max((usual_filling(first) + 1) // 2, 1)
    found = 0
    for count in range(1, len(last)):
        place, cells = last[-count]
        if filled(cells) > most:
            break
        above = [row for row in first if row[0] < place]
        is_apart = place > last[-count - 1][0] + 1 and filled(cells) < usual_filling(above)
        if is_apart or _is_out_of_place(names, above, cells):
            found = count
    return found


def _is_out_of_place(names: Sequence[str], above: Rows, cells: list[str]) -> bool:
    if filled(cells) > 1:
        return False
    column, text = next((k, text) for k, text in enumerate(cells) if text)
    if column and not any(names[column : column + 1]):
        return not any(any(each[column : column + 1]) for _, each in above)
    is_words = _WORDS.search(text) and not _NUMBER_WORDS.fullmatch(text)
    # A single column has nothing else to tell a note from a value such as "negative".
    return bool(is_words) and (len(names) > 1 or " " in text) and holds_numbers(above, column)


def are_titles(cells: Sequence[Cell]) -> bool:
    """A number above the header may be a result, or a row of the table."""
    return not any(is_number(cell.text) for cell in cells)


def doubt_about(row: Row, place_word: str) -> str:
    """For a row that may be a note or a total."""
    return f"its {cells_of([row])[0].in_words(place_word)} was read as a row"
