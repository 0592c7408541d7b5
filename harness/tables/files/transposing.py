"""A table with its features in rows and its samples in columns, as genes are often saved."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from harness.errors import listed
from harness.tables.files.sheet import Odd, Sheet, TrueNumber, cell_text, matching

_SAMPLE = 100  # cells of a column
_FEWEST_SAMPLES = 6  # Three against three is too few for a study, and the message should say that.
# What featureCounts and its like say of each gene.
_ABOUT_GENES = re.compile(
    r"(gene[\W_]?)?(chr|chrom|chromosome|start|end|strand|length|width|id)|entrez.*", re.I
)


def lists_classes(cells: Sequence[str], outcome: str) -> bool:
    """Whether a row is the outcome's name, and then each sample's class."""
    is_long = len(cells) > _FEWEST_SAMPLES
    return is_long and bool(matching(outcome, cells[:1])) and len(set(cells[1:])) <= 3


def outcome_heads_a_row(sheet: Sheet, outcome: str) -> bool:
    return _row_headings(sheet, outcome) is not None


def upright(sheet: Sheet, outcome: str) -> Sheet:
    """The sheet with a row for each sample."""
    has_classes_on_top = lists_classes(sheet.names, outcome)
    if matching(outcome, sheet.names) and not has_classes_on_top:
        return sheet
    found = (_texts(sheet.columns[0]), 1) if has_classes_on_top else _row_headings(sheet, outcome)
    if found is None:
        return sheet
    names, first = found
    notes = [
        *sheet.notes,
        f"The outcome {outcome!r} is a row, so the table was transposed: its columns are the "
        "samples, and its rows the features.",
    ]
    used = list(range(first, len(sheet.names)))
    if not has_classes_on_top:
        (row,) = matching(outcome, names)
        annotations = [number for number in used if _is_annotation(sheet, number, row)]
        rest = [number for number in used if number not in annotations]
        # Among genotypes, such a column is a sample whose class is missing.
        if annotations and rest and not any(_is_words(sheet.columns[k]) for k in rest):
            passed = listed(repr(sheet.names[number]) for number in annotations)
            notes.append(f"Columns that describe the rows are no samples: {passed}.")
            used = rest
    columns = [pd.Series(row, dtype=row.dtype) for row in _grid([sheet.columns[k] for k in used])]
    samples = [sheet.names[number] for number in used]
    if has_classes_on_top:
        names = [sheet.names[0], *names]
        columns = [pd.Series(samples, dtype=object), *columns]
        samples = []
    places = [number + 1 for number in used]
    return Sheet(names, columns, places, "column", notes, sheet.separator, row_names=samples)


def _row_headings(sheet: Sheet, outcome: str) -> tuple[list[str], int] | None:
    """The names of the rows if the outcome is one of them, and the first column of values."""
    if len(sheet.names) < _FEWEST_SAMPLES or any(isinstance(each, Odd) for each in sheet.columns):
        return None
    row_names = [str(name).strip() for name in sheet.row_names]
    for first, names in enumerate((row_names, *map(_texts, sheet.columns[:2]))):
        if len(matching(outcome, names)) == 1:
            return names, first
    return None


def _texts(column: pd.Series | Odd) -> list[str]:
    return [] if isinstance(column, Odd) else [str(cell).strip() for cell in column]


def _is_annotation(sheet: Sheet, number: int, outcome_row: int) -> bool:
    """As a gene's description or its length, which have no class."""
    column: pd.Series = sheet.columns[number]
    describes = bool(_ABOUT_GENES.fullmatch(sheet.names[number])) or _is_words(column)
    return describes and _cell(column.iloc[outcome_row]) in ("", "NA")


def _is_words(column: pd.Series) -> bool:
    cells = [cell for cell in map(_cell, column.iloc[:_SAMPLE]) if cell not in ("", "NA")]
    return 2 * sum(cell[0].isalpha() for cell in cells) > len(cells)


def _grid(columns: Sequence[pd.Series]) -> np.ndarray:
    if all(column.dtype.kind in "iuf" for column in columns):
        return np.column_stack([each.to_numpy(float, na_value=np.nan) for each in columns])
    return np.column_stack([np.array(list(map(_cell, each)), object) for each in columns])


def _cell(value: object) -> str:
    if pd.isna(value):
        return ""
    text = cell_text(value)
    return TrueNumber(text.removesuffix(".0")) if isinstance(text, TrueNumber) else text
