"""The rows of a text file or a worksheet, before a table is found in them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from unicodedata import normalize

from harness.tables.files.missing import WRITTEN_MISSING
from harness.tables.files.sheet import TrueNumber

Row = tuple[int, list[str]]
"""A line or row number, and the cells there without the spaces around them."""
Rows = list[Row]

SAMPLE_ROWS = 100
_NUMBER = re.compile(r"[-+]?(?=[.,]*\d)[\d.,]+(e[-+]?\d+)?", re.I)


def filled_rows(rows: Iterable[Row]) -> Iterator[Row]:
    for number, cells in rows:
        if any(texts := list(map(stripped, cells))):
            yield number, texts


def stripped(cell: str) -> str:
    return cell if isinstance(cell, TrueNumber) else normalize("NFC", cell.strip())


def filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def used(cells: Sequence[str]) -> int:
    """The cells up to the last filled one."""
    count = len(cells)
    while count and not cells[count - 1]:
        count -= 1
    return count


def stands_apart(row: Row, before: Row) -> bool:
    """Whether an empty row lies between them. A text file's row may take several lines."""
    return row[0] - sum(cell.count("\n") for cell in row[1]) > before[0] + 1


def commonest(counts: Iterable[int]) -> int:
    """Of several that are as common, the largest."""
    times = Counter(counts)
    return max(times, key=lambda count: (times[count], count), default=0)


def usual_filling(rows: Rows) -> int:
    """How many filled cells most rows have."""
    return commonest(filled(cells) for _, cells in rows[:SAMPLE_ROWS])


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def holds_numbers(rows: Rows, column: int) -> bool:
    """Whether that column has numbers, and else only missing values."""
    found = [cells[column] for _, cells in rows[:SAMPLE_ROWS] if column < len(cells)]
    known = [cell for cell in found if cell not in WRITTEN_MISSING]
    return bool(known) and all(map(is_number, known))


def has_a_column_of_numbers(rows: Rows) -> bool:
    return bool(rows) and any(holds_numbers(rows, k) for k in range(len(rows[0][1])))
