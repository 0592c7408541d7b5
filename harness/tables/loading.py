"""Checking a user's table and coding it as R's model.matrix would."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from harness import limits
from harness.data import FrameColumn, Table
from harness.errors import HarnessError, listed, unknown
from harness.parsing import Names
from harness.tables.formats import read_sheet, sheet_of_frame
from harness.tables.identifiers import holds_row_names, why_identifier
from harness.tables.sheet import Sheet, matching
from harness.tables.values import Column, Factor, Interpreter, numbers_of


def load_table(
    data: Any,
    outcome: str,
    positive: Any = None,
    drop: Names = (),
    keep: Names = (),
    as_frame: bool = False,
) -> Table:
    """`data` is a path or a DataFrame. `as_frame` keeps factors and missing values as they are."""
    path = Path(data).expanduser() if isinstance(data, str | os.PathLike) else None
    try:
        sheet = read_sheet(path, str(outcome)) if path else sheet_of_frame(data)
        return _table(
            sheet,
            path.name if path else "a DataFrame",
            str(outcome),
            positive,
            drop,
            keep,
            as_frame,
        )
    except HarnessError as error:
        raise HarnessError(f"{path or 'data'}: {error}") from None


def _table(
    sheet: Sheet, source: str, outcome: str, positive: Any, drop: Names, keep: Names, as_frame: bool
) -> Table:
    target, dropped, kept = sheet.find(outcome), _columns(sheet, drop), _columns(sheet, keep)
    if target in dropped:
        raise HarnessError(f"The outcome {outcome!r} cannot be dropped.")
    if holds_row_names(sheet.names[0]) and 0 not in (target, *kept):
        dropped.add(0)
        sheet.row_names = sheet.columns[0].tolist()
        sheet.notes.append("The first column holds row names, and is no feature.")
    used = [number for number in range(len(sheet.names)) if number not in dropped]
    if nameless := [number + 1 for number in used if not sheet.names[number]]:
        raise HarnessError(
            f"Column {listed(nameless)} has no name in the header; name it or delete it."
        )
    if not limits.MIN_ROWS <= len(sheet.places) <= limits.MOST["--n"]:
        raise HarnessError(
            f"It has {len(sheet.places):,} rows; a study takes {limits.MIN_ROWS} to "
            f"{limits.MOST['--n']:,}."
        )

    interpreter = Interpreter(sheet, used, as_frame)
    y, levels = _classes(
        sheet, sheet.names[target], interpreter.column(target, is_outcome=True), positive
    )
    features = {number: interpreter.column(number) for number in used if number != target}
    for number, column in features.items():
        name = sheet.names[number]
        if number not in kept and (reason := why_identifier(name, column, y)):
            raise HarnessError(
                f"Column {name!r} looks like an identifier: {reason}. In a table sorted by class "
                f"it would predict perfectly. Leave it out with --drop {name!r}, or use it with "
                f"--keep {name!r}."
            )
    named = [(sheet.names[number], column) for number, column in features.items()]
    if as_frame:
        columns = _frame_columns(sheet, named)
        coded = [(name, numbers_of(column)) for name, column in named]
    else:
        columns = ()
        coded = [pair for name, column in named for pair in _coded(sheet, name, column)]
    if not any(len(np.unique(values[~np.isnan(values)])) > 1 for _, values in coded):
        raise HarnessError("It has no feature that varies.")
    factors = [name for name, column in named if isinstance(column, Factor) and not as_frame]
    return Table(
        np.column_stack([values for _, values in coded]) + 0.0,
        y,
        tuple(name for name, _ in coded),
        sheet.names[target],
        levels[1],
        levels[0],
        source,
        tuple(sheet.notes),
        sheet.rows_in_words(),
        tuple(factors),
        columns,
    )


def _frame_columns(sheet: Sheet, named: list[tuple[str, Column]]) -> tuple[FrameColumn, ...]:
    if twice := [name for name, count in Counter(name for name, _ in named).items() if count > 1]:
        raise HarnessError(f"Two columns are named {twice[0]!r}; rename one.")
    columns = []
    for name, column in named:
        missing = np.isnan(numbers_of(column))
        if missing.any():
            sheet.notes.append(f"Column {name!r} has missing values in {sheet.where(missing)}.")
        plain = FrameColumn(name, "number", incomplete=bool(missing.any()))
        if not isinstance(column, Factor):
            columns.append(plain)
        elif column.logical:
            columns.append(replace(plain, kind="logical"))
        else:
            factor = replace(plain, kind="factor", levels=tuple(column.levels))
            columns.append(replace(factor, kind="ordered") if column.ordered else factor)
    return tuple(columns)


def _columns(sheet: Sheet, given: Names) -> set[int]:
    """Each text is one column's name, or several with commas between."""
    texts = [given] if isinstance(given, str) else map(str, given)
    names = [
        name
        for text in texts
        for name in ([text] if matching(text, sheet.names) else text.split(","))
    ]
    return {
        number
        for name in names
        if name.strip()
        for number in matching(name, sheet.names) or [sheet.find(name)]
    }


def _classes(
    sheet: Sheet, name: str, column: Column, positive: Any
) -> tuple[np.ndarray, list[str]]:
    """Outcomes of 0 and 1, and the level behind each."""
    if not isinstance(column, Factor):
        values, codes = np.unique(column, return_inverse=True)
        column = Factor([f"{value:.15g}" for value in values], codes)
    levels, sizes = column.levels, np.bincount(column.codes)
    if len(levels) != 2:
        rarer = np.argsort(-sizes, kind="stable")[2:]
        others = (
            f" The rarer ones are in {sheet.where(np.isin(column.codes, rarer))}."
            if len(rarer)
            else ""
        )
        counted = listed(f"{level!r} ({size})" for level, size in zip(levels, sizes, strict=True))
        raise HarnessError(
            f"Column {name!r} must hold two classes, and holds {len(levels)}: {counted}.{others}"
        )
    if sizes.min() < 2:
        raise HarnessError(
            f"Class {levels[sizes.argmin()]!r} of column {name!r} has one row; it needs two or "
            "more."
        )
    if positive is None:
        return column.codes.astype(np.int64), levels
    found = matching(str(positive), levels)
    with suppress(ValueError):
        found = found or matching(f"{float(positive):.15g}", levels)
    if len(found) != 1:
        raise unknown(f"class of column {name!r}", str(positive), levels)
    return (column.codes == found[0]).astype(np.int64), [levels[1 - found[0]], levels[found[0]]]


def _coded(sheet: Sheet, name: str, column: Column) -> Iterator[tuple[str, np.ndarray]]:
    if not isinstance(column, Factor):
        yield name, column
        return
    count = len(column.levels)
    if count == 1:
        sheet.notes.append(f"Column {name!r} has one level, and gives no feature.")
    elif column.ordered:
        sheet.notes.append(f"Column {name!r} is an ordered factor, coded by polynomial contrasts.")
        basis, triangle = np.linalg.qr(
            np.vander(np.arange(count) - (count - 1) / 2, increasing=True)
        )
        for degree in range(1, count):
            suffix = {1: ".L", 2: ".Q", 3: ".C"}.get(degree, f"^{degree}")
            yield (
                name + suffix,
                (basis[:, degree] * np.sign(triangle[degree, degree])).round(14)[column.codes],
            )
    else:
        sheet.notes.append(
            f"Column {name!r} is coded against {column.levels[0]!r}: "
            f"{listed(map(repr, column.levels[1:]))}."
        )
        yield from (
            (name + level, (column.codes == code) * 1.0)
            for code, level in enumerate(column.levels)
            if code
        )
