"""Finding the table among the rows of a text file or a worksheet."""

from collections import Counter

import pandas as pd

from harness.errors import HarnessError, listed
from harness.tables.files import strays
from harness.tables.files.cells import (
    SAMPLE_ROWS,
    Row,
    Rows,
    filled,
    has_a_column_of_numbers,
    is_number,
    stands_apart,
    used,
    usual_filling,
)
from harness.tables.files.sheet import Sheet, matching
from harness.tables.files.transposing import lists_classes


def names_outcome(rows: Rows, outcome: str) -> bool:
    return bool(rows) and bool(matching(outcome, rows[header_of(rows, outcome)][1]))


def heads_a_row(rows: Rows, outcome: str) -> bool:
    """Whether the outcome is the first filled cell of some row, as in a table of genes in rows."""
    return bool(matching(outcome, [next(filter(None, cells)) for _, cells in rows]))


def header_of(rows: Rows, outcome: str = "") -> int:
    """The first wide row that names the outcome. Titles may stand above it, but never data."""
    width = usual_filling(rows)
    if not outcome and width == 2 and _has_row_names(rows):
        return 0
    wide = [
        k for k, (_, cells) in enumerate(rows[:SAMPLE_ROWS]) if filled(cells) >= max(2, width - 1)
    ]
    if not outcome:
        return _header_among(rows, wide, width)
    for k in wide:
        cells = rows[k][1]
        is_data = k != wide[0] and sum(map(is_number, cells)) * 2 >= width
        texts = list(filter(None, cells))
        # A row's number may stand before its name.
        if is_data or lists_classes(texts, outcome) or lists_classes(texts[1:], outcome):
            break
        if matching(outcome, cells):
            return k
    return wide[0] if wide else 0


def _header_among(rows: Rows, wide: list[int], width: int) -> int:
    """A title can be wide too. Then an empty row parts it from the words above the numbers."""
    if not wide or (width == 1 and wide[0] and not _heads_numbers(rows, wide[0])):
        return 0
    for k in wide[1:]:
        if any(is_number(cell) for _, cells in rows[wide[0] + 1 : k + 1] for cell in cells):
            break
        if stands_apart(rows[k], rows[k - 1]) and _heads_numbers(rows, k):
            return k
    return wide[0]


def _heads_numbers(rows: Rows, number: int) -> bool:
    cells = rows[number][1]
    body = rows[number + 1 : number + SAMPLE_ROWS]
    is_words = not any(is_number(cell) or cell in ("NA", "NaN") for cell in cells)
    return is_words and filled(cells) >= usual_filling(body) and has_a_column_of_numbers(body)


def _has_row_names(rows: Rows) -> bool:
    """Above row names and one column, the one heading could be taken for a title."""
    return not rows[0][1][0] or any(map(is_number, rows[min(1, len(rows) - 1)][1]))


def names_above(header: list[str], body: Rows) -> list[str]:
    """The columns' names. Separators at the end of a line make no column."""
    names = header[: used(header)]
    widths = Counter(used(cells) for _, cells in body)
    if body and len(header) < len(body[0][1]):
        # write.table gives the row names no heading. Their last neighbour may be empty.
        is_even = all(len(cells) == len(names) + 1 for _, cells in body)
        if widths.most_common(1)[0][0] == len(names) + 1 or (is_even and widths[len(names) + 1]):
            return ["", *names]
    return names


def refuse_ragged(header: Row, body: Rows, width: int) -> None:
    """In a text file. `width` counts the columns."""
    ragged = [row for row in body if used(row[1]) > width or len(row[1]) < width]
    if not ragged:
        return
    sizes = listed(
        f"line {k} has {max(used(row), min(len(row), width))} cells" for k, row in ragged
    )
    extra = [cell for cell in strays.cells_of(ragged[:5]) if cell.column >= width]
    beyond = f" No heading stands above {strays.in_words(extra, 'line')}." if extra else ""
    raise HarnessError(
        f"{sizes.capitalize()}, and the header (line {header[0]}) has {width}.{beyond}"
    )


def sheet_of_rows(rows: Rows, outcome: str, place_word: str) -> Sheet:
    first = header_of(rows, outcome)
    header = rows[first]
    body = rows[first + 1 :]
    if not body:
        raise HarnessError("It has a header and no rows.")
    names = names_above(header[1], body)
    if place_word == "line":
        notes_below = strays.rows_below(names, body[:SAMPLE_ROWS], body[-SAMPLE_ROWS:])
        refuse_ragged(header, body[: len(body) - notes_below], len(names))
    else:
        names += [""] * (len(header[1]) - len(names))
    _refuse_strays(names, body, place_word)
    columns = [
        pd.Series(column, dtype=object)
        for column in zip(*(cells[: len(names)] for _, cells in body), strict=True)
    ]
    kept = [k for k, column in enumerate(columns) if names[k] or column.any()]
    notes = []
    if first:
        notes.append(f"The header is {place_word} {header[0]}; the text above it was passed over.")
    return Sheet(
        [names[k] for k in kept],
        [columns[k] for k in kept],
        [place for place, _ in body],
        place_word,
        notes,
    )


def _refuse_strays(names: list[str], body: Rows, place_word: str) -> None:
    """A column with a heading is the user's to drop, and the first may hold row names."""
    end = len(body) - strays.rows_below(names, body[:SAMPLE_ROWS], body[-SAMPLE_ROWS:])
    nameless = [k for k, name in enumerate(names) if k and not name]
    beside = [strays.cells_in(body[:end], [k]) for k in nameless]
    found = [cell for cells in beside if 2 * len(cells) <= end for cell in cells]
    found += strays.cells_of(body[end:])
    if found:
        raise HarnessError(
            f"It has {strays.in_words(found, place_word)} outside its table. Delete what is no "
            "part of the table."
        )
