"""Splitting a text file into cells, at the separator that makes the best table of it."""

import csv
import io
import itertools
import re
from collections.abc import Iterator

from harness.errors import HarnessError
from harness.tables.files import layouts
from harness.tables.files.cells import (
    SAMPLE_ROWS,
    Row,
    Rows,
    commonest,
    filled,
    filled_rows,
    has_a_column_of_numbers,
    holds_numbers,
    is_number,
    stands_apart,
    used,
)
from harness.tables.files.sheet import Sheet

# Between equally good ones, the earlier wins. write.csv2 has commas in its numbers.
SEPARATORS = "\t;|, "
_COMMA_NUMBER = re.compile(r"-?\d+(,\d+)?(e[-+]\d+)?|NA")
_PLAIN_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?", re.I)
_DECLARATION = re.compile(r'"?sep=(.)"?[\r\n]')  # Excel's


def separator_of(text: str, outcome: str = "") -> str | None:
    """None for a single column, whose cells may hold spaces, semicolons or decimal commas."""
    if declared := _DECLARATION.match(text):
        return declared[1]
    samples = {each: sample_of(text, each) for each in SEPARATORS}
    usable = [each for each, rows in samples.items() if _width(rows) > 1]
    if outcome:
        usable = [
            each for each in usable if layouts.names_outcome(samples[each], outcome)
        ] or usable
    else:
        usable = [each for each in usable if _has_a_header(text, each, samples[each])]
    return max(usable, key=lambda each: _fit(text, each, samples[each], outcome), default=None)


def sample_of(text: str, separator: str) -> Rows:
    return list(itertools.islice(split(text, separator), SAMPLE_ROWS))


def _width(rows: Rows) -> int:
    """The cells of most rows. In a short table, the header outweighs the notes below it."""
    widths = [len(cells) for _, cells in rows]
    return commonest([*widths, *(width for width in widths if width > 1)])


def _has_a_header(text: str, separator: str, rows: Rows) -> bool:
    """Whether the separator parts names, and does not merely stand inside a single column."""
    first = layouts.header_of(rows)
    header = rows[first][1]
    body = rows[first + 1 :]
    if not first and len(header) > 1:
        return not body or any(len(cells) > 1 for _, cells in body)
    if separator == "," and all(_COMMA_NUMBER.fullmatch(",".join(k)) for _, k in rows[1:]):
        return False
    if first and any(cells == header for _, cells in body):  # No row repeats a header.
        return False
    if separator in "\t,":  # A program would have put such a cell in quotation marks.
        return True
    if not first:
        return _has_row_names(text, separator, body)
    if any(map(is_number, header)) or any(len(cells) < len(header) for _, cells in body[:2]):
        return False
    is_apart = stands_apart(rows[first], rows[first - 1]) or len(rows[0][1]) > filled(rows[0][1])
    return is_apart or has_a_column_of_numbers(body) or " " in rows[0][1][0]


def _has_row_names(text: str, separator: str, body: Rows) -> bool:
    """As write.table saves them beside one column, without a heading."""
    if any(len(cells) != 2 for _, cells in body):
        return False
    names = [cells[0] for _, cells in body]
    if f'"{names[0]}"{separator}' in text or names == [str(k + 1) for k in range(len(names))]:
        return True
    return separator == " " and holds_numbers(body, 1) and all(map(str.isdigit, names))


def _fit(text: str, separator: str, rows: Rows, outcome: str) -> tuple[float, ...]:
    """The better one leaves the quotation marks whole, and the fewest lines unexplained.

    After that, it leaves the fewest other separators inside its texts, and makes the most numbers.
    """
    first = layouts.header_of(rows, outcome)
    body = rows[first + 1 :]
    width = len(layouts.names_above(rows[first][1], body))
    uneven = sum(used(cells) > width or len(cells) < width for _, cells in body)
    cells = [cell for _, row in body for cell in row if cell]
    if separator == " " and any(cell[-1] in SEPARATORS for cell in rows[first][1] if cell):
        uneven = len(rows)  # The spaces only pad another separator.
    unexplained = first + 2 * uneven + (filled(rows[first][1]) < 2 and width > len(rows[first][1]))
    words = [cell for cell in cells if not _PLAIN_NUMBER.fullmatch(cell)]
    unsplit = sum(any(each in word for each in SEPARATORS.rstrip(" ")) for word in words)
    shares = (-count / max(len(cells), 1) for count in (unsplit, len(words)))
    return _keeps_quotes(text, separator), -unexplained, separator != " ", *shares


def _keeps_quotes(text: str, separator: str) -> bool:
    """Whether no line begins with a quoted cell that another separator follows."""
    others = re.escape(SEPARATORS.replace(separator, "").replace(" ", ""))
    lines = itertools.islice(_lines(text), SAMPLE_ROWS)
    return not any(re.match(rf'"[^"]*"[{others}]', line) for line in lines)


def _lines(text: str) -> Iterator[str]:
    return (line.strip(" \n") + "\n" for line in io.StringIO(text, newline=None))


def split(text: str, separator: str) -> Iterator[Row]:
    """The rows that have any cell, each under the number of its last line."""
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True)
    try:
        yield from filled_rows((reader.line_num, cells) for cells in reader)
    except csv.Error:  # A cell has grown past any sensible size.
        if separator in text[: csv.field_size_limit()]:
            raise HarnessError(
                f"A quotation mark is left open above line {reader.line_num}."
            ) from None


def refuse_swallowed(rows: Rows, separator: str) -> None:
    width = _width(rows[:SAMPLE_ROWS])
    for line, cells in rows:
        for cell in cells:
            if "\n" in cell and cell.count(separator) >= width - 1:
                raise HarnessError(
                    f"A quotation mark opened above line {line} swallows the rows up to it. Close "
                    "it or remove it."
                )


def sheet_of_text(text: str, outcome: str) -> Sheet:
    separator = separator_of(text, outcome)
    if separator is None:
        raise HarnessError(
            "It holds no rows of two or more columns separated by commas, semicolons, tabs or "
            "spaces."
        )
    rows = list(split(text, separator))
    refuse_swallowed(rows, separator)
    sheet = layouts.sheet_of_rows(rows, outcome, "line")
    sheet.separator = separator
    return sheet
