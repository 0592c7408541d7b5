"""The table in a worksheet, with its cells as they are."""

import pandas as pd

from harness.tables.files import layouts, strays
from harness.tables.files.cells import SAMPLE_ROWS, stripped
from harness.tables.files.sheet import Sheet
from harness.tables.files.workbooks import Worksheet
from harness.values.forms import texts
from harness.values.reading.raw_table import Margins, RawTable
from harness.values.reading.text_columns import without_missing


def table_of_worksheet(worksheet: Worksheet) -> RawTable:
    first = layouts.header_of(worksheet.rows)
    line, header = worksheet.rows[first]
    body = worksheet.rows[first + 1 :]
    end = len(body) - strays.rows_below(header, body[:SAMPLE_ROWS], body[-SAMPLE_ROWS:])
    counts = [sum(bool(cells[k]) for _, cells in body[:end]) for k in range(len(header))]
    beside = strays.columns_beside(header, counts, end)
    kept = [k for k in range(len(header)) if k not in beside]
    outside = strays.cells_in(worksheet.rows[first : first + 1 + end], beside)
    outside += strays.cells_of(body[end:], header)
    rows = [row for row in body[:end] if any(row[1][k] for k in kept)]
    places = [place for place, _ in rows]
    every = range(line + 1, max(places, default=line) + 1)
    if len(kept) == 1:  # In a single column, an empty cell is a missing value.
        places = list(every)
    taken = set(places)
    margins = Margins(
        "row",
        strays.cells_of(worksheet.rows[:first]),
        outside,
        {position: place for position, place in enumerate(every) if place not in taken},
        strays.doubt_about(rows[-SAMPLE_ROWS:], "row") if len(kept) > 1 else "",
    )
    names = [header[k] for k in kept]
    cells = [[worksheet.grid[place - 1][k] for place in places] for k in kept]
    trimmed = [pd.Series(list(map(stripped, each)), dtype=object) for each in cells]
    columns = [without_missing(texts(map(str, each))) for each in cells]
    return RawTable(names, columns, Sheet(names, list(trimmed), places, "row"), margins)
