"""A column whose meaning is known: numbers, or the levels of a factor."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from python_impl.rbase.factors import alphabetical


@dataclass(frozen=True)
class Factor:
    levels: list[str]
    codes: np.ndarray  # -1 for a missing value
    ordered: bool = False
    logical: bool = False  # It was TRUE and FALSE, and no factor.
    declared: bool = False  # The file gave its levels and their order.
    stored: Sequence[str] = ()  # the value behind each level, if the levels are value labels

    @classmethod
    def of_texts(cls, cells: list[str], missing: np.ndarray, may_be_logical: bool) -> "Factor":
        known = set(compress(cells, ~missing))
        logical = may_be_logical and {cell.upper() for cell in known} <= {"TRUE", "FALSE"}
        if logical:
            cells = [cell.upper() for cell in cells]
        levels = alphabetical(map(str, compress(cells, ~missing)))
        codes = np.where(missing, -1, pd.Index(levels, dtype=object).get_indexer(cells))
        return cls(levels, codes, logical=logical)

    @property
    def counts(self) -> dict[str, int]:
        """The rows of each level that occurs."""
        sizes = np.bincount(self.codes[self.codes >= 0], minlength=len(self.levels))
        return {level: int(size) for level, size in zip(self.levels, sizes, strict=True) if size}

    def rows_with(self, levels: Sequence[str]) -> np.ndarray:
        wanted = set(levels)
        return np.isin(self.codes, [k for k, level in enumerate(self.levels) if level in wanted])


Column = np.ndarray | Factor


def numbers_of(column: Column) -> np.ndarray:
    """Its values, or the positions of its levels; NaN for what is missing."""
    if not isinstance(column, Factor):
        return column
    codes = column.codes + int(column.logical and column.levels == ["TRUE"])
    return np.where(column.codes < 0, np.nan, codes)


def as_text(value: object) -> str:
    """A value as R prints it."""
    return f"{value:.15g}" if isinstance(value, float) else str(value)
