"""The outcome's two classes, and which of them is positive."""

from dataclasses import dataclass

import numpy as np

from harness.errors import listed, unknown
from harness.tables.columns import Column, Factor, as_text
from harness.tables.decimal_marks import number
from harness.tables.files.sheet import Sheet, matching, plain
from harness.tables.problems import Problem
from harness.tables.spellings import plus_level


@dataclass(frozen=True)
class Classes:
    y: np.ndarray  # 1 for the positive class
    negative: str
    positive: str


def classes_of(sheet: Sheet, name: str, column: Column, positive: object) -> Classes | Problem:
    factor = column if isinstance(column, Factor) else _as_factor(column)
    if fault := _why_not_two(sheet, name, factor):
        return Problem(fault)
    levels = factor.levels
    if positive is None:
        plus = plus_level(levels)
        # Locales sort + and - differently, and so does R.
        if plus and not (factor.declared and plus == levels[1]):
            return Problem(
                f"Column {name!r} holds {levels[0]!r} and {levels[1]!r}, which have no agreed "
                "order. Name the positive class with --positive.",
                positive=plus,
            )
        found = [1]
    else:
        found = _named(str(positive), factor)
    if len(found) != 1:
        return Problem(str(unknown(f"class of column {name!r}", str(positive), map(plain, levels))))
    y = (factor.codes == found[0]).astype(np.int64)
    return Classes(y, levels[1 - found[0]], levels[found[0]])


def _as_factor(numbers: np.ndarray) -> Factor:
    values = np.unique(numbers[~np.isnan(numbers)])
    codes = np.where(np.isnan(numbers), -1, np.searchsorted(values, numbers))
    return Factor(list(map(as_text, values.tolist())), codes)


def _why_not_two(sheet: Sheet, name: str, factor: Factor) -> str | None:
    counts = factor.counts
    by_size = sorted(counts, key=counts.__getitem__, reverse=True)
    if len(factor.levels) != 2:
        counted = listed(f"{level!r} ({size})" for level, size in counts.items()) or "none"
        text = f"Column {name!r} must hold two classes, and holds {len(factor.levels)}: {counted}."
        if by_size[2:]:
            text += f" The rarer ones are in {sheet.where(factor.rows_with(by_size[2:]))}."
        return text
    if counts[by_size[-1]] < 2:
        return f"Class {by_size[-1]!r} of column {name!r} has one row; it needs two or more."
    return None


def _named(wanted: str, factor: Factor) -> list[int]:
    """A class goes by its level, by the value behind its label, or by an equal number."""
    values = factor.stored or factor.levels
    equal = [k for k, value in enumerate(values) if number(value, ".") == number(wanted, ".")]
    return matching(wanted, factor.levels) or matching(wanted, values) or equal
