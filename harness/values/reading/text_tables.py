"""The table in a text file. We find its bounds, and Arrow reads every cell."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from harness.tables.files import layouts, separators, strays
from harness.tables.files.cells import SAMPLE_ROWS, Rows, has_a_column_of_numbers
from harness.tables.files.formats import in_utf_8
from harness.tables.files.missing import WRITTEN_MISSING
from harness.tables.files.sheet import Sheet
from harness.values.forms import Flat, texts
from harness.values.reading.raw_table import Margins, RawTable

_NO_SEPARATOR = "\x1f"
_FIRST_LINES = re.compile(rb"(?:[^\r\n]*[\r\n]*){0,%d}" % SAMPLE_ROWS)
_LINE_END = re.compile(rb"\r\n?|\n")
_TAIL_BYTES = 2**14  # in which notes below a table are looked for


def table_of_text(content: bytes, ending: str) -> RawTable:
    text = in_utf_8(content)
    separator = _separator(_sample(text), ending)
    text = _without_padding(text, separator)
    if text.endswith(separator.encode()):  # Arrow would take that last cell for a quoted one.
        text += b"\n"
    bounds = _Bounds.of(text, separator)
    try:
        columns = bounds.columns(memoryview(text)[bounds.start : bounds.end])
    except pa.ArrowInvalid:
        bounds = _Bounds.of(_without_late_padding(text, separator), separator)
        columns = bounds.columns(bounds.evened())
    return bounds.table(columns)


def _sample(text: bytes) -> str:
    return next(_FIRST_LINES.finditer(text))[0].decode()


def _separator(sample: str, ending: str) -> str:
    separator = separators.separator_of(sample) or _NO_SEPARATOR
    if separator == " " and ending in (".csv", ".tsv") and '" ' not in sample:
        rows = separators.sample_of(sample, separator)
        is_even = len({len(cells) for _, cells in rows[-2:]}) == 1
        if not (is_even and has_a_column_of_numbers(rows[layouts.header_of(rows) + 1 :])):
            return _NO_SEPARATOR
    return separator


def _without_padding(text: bytes, separator: str) -> bytes:
    """Spaces are part of a cell, unless the header shows that they only align the columns."""
    sample = _sample(text)
    rows = separators.sample_of(sample, separator)
    if separator == _NO_SEPARATOR or not rows:
        return text
    line = _LINE_END.split(sample.encode())[rows[layouts.header_of(rows)][0] - 1].decode()
    if f"{separator} " in re.sub(r'"[^"]*"', '""', line.strip(" ")):
        return _unpadded(text, separator, around_separators=True)
    if line != line.strip(" "):
        return _unpadded(text, separator, around_separators=separator == " ")
    return text


def _without_late_padding(text: bytes, separator: str) -> bytes:
    """For a table that is uneven as it stands, and is padded only below its header."""
    is_padded = separator == " " or f'{separator} "'.encode() in text
    return _unpadded(text, separator, around_separators=True) if is_padded else text


def _unpadded(text: bytes, separator: str, around_separators: bool) -> bytes:
    mark = re.escape(separator.encode())
    quoted = rb'(?<![^%s\r\n ])("(?:[^"]|"")*")' % mark
    ends = rb"(?<![^\r\n]) +| +(?![^\r\n])"
    between = rb"| *(%s) *" % mark if around_separators else rb"|(?!)()"
    return re.sub(quoted + b"|" + ends + between, rb"\1\2", text)


@dataclass(frozen=True)
class _Bounds:
    """Where a table's rows lie in a text."""

    text: bytes
    separator: str
    head: Rows  # down to the header
    names: list[str]
    start: int  # in bytes
    end: int
    below: Rows
    empty_below: int  # rows
    last: Rows  # of the table, with lines counted as in `below`

    @classmethod
    def of(cls, text: bytes, separator: str) -> "_Bounds":
        rows = separators.sample_of(_sample(text), separator) or [(1, [""])]
        head = rows[: layouts.header_of(rows) + 1]
        line, header = head[-1]
        body = rows[len(head) :]
        names = layouts.names_above(header, body)
        if body and len(names) <= len(header):
            names = header
        start = _after_lines(text, 0, line)
        end = _end_of_cells(text, start, separator)
        tail = _start_of_tail(text, start, end)
        last = list(separators.split(text[tail:end].decode(), separator))
        # Until they are counted, the last lines stand anywhere below the first.
        far = [(place + len(text), cells) for place, cells in last]
        # A long file's lines are counted only if one may have to be named.
        if strays.rows_below(names, body, far) or strays.doubt_about(last, "line") or tail == start:
            before = _count_lines(text, tail)
            last = [(before + place, cells) for place, cells in last]
            count = len(last) - strays.rows_below(names, body, last)
            if last[count:]:
                end = _after_lines(text, tail, last[count - 1][0] - before)
                return cls(text, separator, head, names, start, end, last[count:], 0, last[:count])
        after = text[end:].splitlines()
        empty = sum(bool(each.strip()) or each == b"\t" or len(names) == 1 for each in after)
        return cls(text, separator, head, names, start, end, [], empty, last)

    def columns(self, body: memoryview | bytes) -> list[Flat]:
        if not body:
            return [texts([]) for _ in self.names]
        numbered = [str(number) for number in range(len(self.names))]
        table = arrow_csv.read_csv(
            pa.BufferReader(body),
            arrow_csv.ReadOptions(column_names=numbered, block_size=2**24),
            arrow_csv.ParseOptions(
                delimiter=self.separator,
                newlines_in_values=True,
                ignore_empty_lines=len(numbered) > 1,  # In a single column, one is a missing value.
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(numbered, pa.large_string()),
                check_utf8=False,  # It has been decoded.
                null_values=sorted(WRITTEN_MISSING),
                strings_can_be_null=True,
                quoted_strings_can_be_null=False,
            ),
        )
        return list(table.columns)

    def evened(self) -> bytes:
        """The rows with equally many separators. Only empty cells are added or cut."""
        rows = list(separators.split(self.text[: self.end].decode(), self.separator))
        separators.refuse_swallowed(rows, self.separator)
        body = rows[len(self.head) :]
        layouts.refuse_ragged(self.head[-1], body, len(layouts.names_above(self.head[-1][1], body)))
        evened = []
        for _, record, cells in self._records():
            extra = len(cells) - len(self.names)
            cut = record.rsplit(self.separator, extra)[0] if extra > 0 else record
            is_blank = len(cells) == 1 and not record.strip()
            evened.append("" if is_blank else cut + self.separator * max(-extra, 0))
        return "\n".join([*evened, ""]).encode()

    def _records(self) -> Iterator[tuple[int, str, list[str]]]:
        """Each row's line, its text and its cells."""
        lines = io.StringIO(self.text[self.start : self.end].decode(), newline="").readlines()
        reader = csv.reader(lines, delimiter=self.separator)
        done = 0
        for cells in reader:
            record = "".join(lines[done : reader.line_num]).rstrip("\r\n")
            done = reader.line_num
            if cells:
                yield self.head[-1][0] + done, record, cells

    def table(self, columns: list[Flat]) -> RawTable:
        rows = len(columns[0])
        counts = [rows - column.null_count for column in columns]
        beside = strays.columns_beside(self.names, counts, rows)
        kept = [k for k in range(len(columns)) if k not in beside]
        found = strays.cells_in(self.head[-1:], [k for k in beside if self.names[k]])
        if any(counts[k] for k in beside):
            records = [(line, list(map(str.strip, cells))) for line, _, cells in self._records()]
            found += strays.cells_in(records, beside)
        is_declared = self.text.startswith((b"sep=", b'"sep='))
        margins = Margins(
            "line",
            strays.cells_of(self.head[int(is_declared) : -1]),
            [*found, *strays.cells_of(self.below, self.names)],
            {rows + k: 0 for k in range(self.empty_below)},
        )
        columns = [columns[k] for k in kept]
        names = [self.names[k] for k in kept]
        margins = replace(margins, doubt=self._doubt(columns))
        # In a single column, pandas writes a missing value as "". R would have quoted the name too.
        has_blanks = len(self.names) == 1 and b'"' not in self.text[: self.start]
        return RawTable(names, columns, self._first_cells(names, columns), margins, has_blanks)

    def _doubt(self, columns: list[Flat]) -> str:
        if len(columns) < 2:
            return ""
        if doubt := strays.doubt_about(self.last, "line"):
            return doubt
        if all(column.null_count for column in columns):
            is_empty = np.all([pc.is_null(k).to_numpy(zero_copy_only=False) for k in columns], 0)
            if is_empty.any():
                return f"row {is_empty.argmax() + 1:,} of its table is empty"
        return ""

    def _first_cells(self, names: list[str], columns: list[Flat]) -> Sheet:
        first = [pd.Series(each[:1000].drop_null().to_pylist(), dtype=object) for each in columns]
        # A single column has commas only from write.csv2, which would put semicolons between more.
        has_commas = self.separator == _NO_SEPARATOR and any("," in c for k in first for c in k)
        return Sheet(
            names, list(first), [], "line", separator=";" if has_commas else self.separator
        )


def _after_lines(text: bytes, start: int, count: int) -> int:
    for _ in range(count):
        found = _LINE_END.search(text, start)
        start = found.end() if found else len(text)
    return start


def _count_lines(text: bytes, end: int) -> int:
    return text.count(b"\n", 0, end) or text.count(b"\r", 0, end)


def _end_of_cells(text: bytes, start: int, separator: str) -> int:
    """Below a table, an editor leaves empty lines and a spreadsheet rows of separators."""
    end = len(text)
    blank = b" \r\n" + separator.encode()
    while end > start and text[end - 1] in blank:
        end -= 1
    return start if end == start else _after_lines(text, end, 1)


def _start_of_tail(text: bytes, start: int, end: int) -> int:
    """That of a line near the end, and not inside quotation marks."""
    if end - start <= _TAIL_BYTES:
        return start
    tail = _after_lines(text, end - _TAIL_BYTES, 1)
    quotes = text.count(b'"', tail, end)
    while quotes % 2:
        following = _after_lines(text, tail, 1)
        quotes -= text.count(b'"', tail, min(following, end))
        tail = following
    return min(tail, end)
