"""Cells that lie outside a table: above its header, beside it or below it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from harness.errors import listed
from harness.tables.files.cells import (
    Rows,
    filled,
    holds_numbers,
    is_number,
    stands_apart,
    usual_filling,
)
from harness.tables.files.sheet import plain

_WORDS = re.compile(r"[^\W\d]{4}|[^\W\d] ")
_NUMBER_WORDS = re.compile(r"[-+]?inf(inity)?|null|none", re.I)
_TOTAL = re.compile(r"(grand )?(total|sum|mean|average|overall|all)\b", re.I)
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

    A row of the table may have a single cell too. So a note must be a text that stands apart, or
    words under numbers, or have no heading above it.
    """
    most = max((usual_filling(first) + 1) // 2, 1)
    found = 0
    for count in range(1, len(last)):
        place, cells = last[-count]
        if filled(cells) > most:
            break
        above = [row for row in first if row[0] < place]
        is_apart = stands_apart(last[-count], last[-count - 1]) and filled(cells) < usual_filling(
            above
        )
        is_data = all(is_number(k.text) and k.heading for k in cells_of([(place, cells)], names))
        if (is_apart and not is_data) or _is_out_of_place(names, above, cells):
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


def doubt_about(last: Rows, place_word: str) -> str:
    """In words, if a row among a table's last looks like a note or a total."""
    odd = [
        row for before, row in pairwise(last) if place_word == "row" and stands_apart(row, before)
    ]
    odd += [row for row in last[-1:] if filled(row[1]) == 1 or any(map(_TOTAL.match, row[1]))]
    cells = cells_of(odd[-1:])
    return f"its {cells[0].in_words(place_word)} was read as a row" if cells else ""
