"""What a column's cells mean: numbers, or the levels of a factor."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from harness.errors import HarnessError
from harness.tables.sheet import Sheet

MISSING = {"", "na", "nan", "n/a", "<na>", "null", "nat", "missing", ".", "?"}
MISSING |= {"#n/a", "#value!", "#div/0!", "#ref!", "#name?", "#num!", "#null!"}  # a spreadsheet's
_MISSING_TEXTS = ["", "NA", "NaN", "<NA>", "#N/A"]
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL = {
    mark: re.compile(rf"[-+]?(\d[\d{other} ']*)?[{mark}]\d+([eE][-+]?\d+)?")
    for mark, other in (".,", ",.")
}
# A number with something attached, such as 12%, <0.5, $3 or 2024-01-31.
_DECORATED = re.compile(r"[^\w\s]?\s?\d[\d.,/:\s-]*[^\w\s]?|[-+]?\d*[.,]\d+\s?\w{1,5}")


@dataclass(frozen=True)
class Factor:
    levels: list[str]
    codes: np.ndarray  # -1 for a missing value
    ordered: bool = False
    logical: bool = False  # It was TRUE and FALSE, and no factor.


Column = np.ndarray | Factor


def numbers_of(column: Column) -> np.ndarray:
    """Its values, or the positions of its levels; NaN for what is missing."""
    if not isinstance(column, Factor):
        return column
    codes = column.codes + int(column.logical and column.levels == ["TRUE"])
    return np.where(column.codes < 0, np.nan, codes)


@dataclass(frozen=True)
class Interpreter:
    sheet: Sheet
    used: Sequence[int]  # the columns that were not dropped
    as_frame: bool = False  # Features keep their missing values and their unused levels.

    def column(self, number: int, is_outcome: bool = False) -> Column:
        name, series = self.sheet.names[number], self.sheet.columns[number]
        missing = series.isna().to_numpy()
        self._check_missing(name, missing, is_outcome)
        if isinstance(series.dtype, pd.CategoricalDtype):
            if is_outcome or not self.as_frame:
                series = series.cat.remove_unused_categories()
            return Factor(
                list(map(str, series.cat.categories)),
                series.cat.codes.to_numpy(),
                series.cat.ordered,
            )
        if series.dtype.kind in "iuf":
            return self._finite(name, np.where(missing, np.nan, series.to_numpy(float, na_value=0)))
        if series.dtype.kind in "mMc":
            raise HarnessError(
                f"Column {name!r} holds dates or times. Turn them into numbers, or --drop it."
            )
        cells = [str(cell).strip() for cell in series]
        is_kept = self.as_frame and not is_outcome
        if is_kept and self.sheet.typed and pd.api.types.infer_dtype(series) == "string":
            return _factor(series.astype(str).tolist(), missing, may_be_logical=False)
        marks = MISSING if "+" in cells else MISSING | {"-"}
        marked = missing | np.array([cell.casefold() in marks for cell in cells])
        self._check_missing(name, marked, is_outcome)
        numbers = np.where(marked, np.nan, self._numbers(name, cells))
        if not np.isnan(numbers[~marked]).any():
            return self._finite(name, numbers)
        if not is_outcome:
            self._refuse_broken_numbers(name, cells, np.isnan(numbers) & ~marked, ~marked)
        # Among texts, "missing" or "?" may well be a level.
        return _factor(cells, missing | np.isin(cells, _MISSING_TEXTS))

    def _check_missing(self, name: str, missing: np.ndarray, is_outcome: bool) -> None:
        if is_outcome:
            self._refuse(name, missing, "missing values", ".")
        elif not self.as_frame:
            also = (
                ", or --drop the column. If your own R model and its port deal with them, "
                "compare the two with --as-frame."
            )
            self._refuse(name, missing, "missing values", also)

    def _refuse(self, name: str, flags: np.ndarray, what: str, ending: str) -> None:
        if flags.any():
            raise HarnessError(
                f"Column {name!r} has {what} in {self.sheet.where(flags)}. No row is dropped for "
                f"you: fill them in or remove them{ending}"
            )

    def _finite(self, name: str, numbers: np.ndarray) -> np.ndarray:
        self._refuse(name, np.isinf(numbers), "infinite values", ", or --drop the column.")
        return numbers

    def _refuse_broken_numbers(
        self, name: str, cells: list[str], failed: np.ndarray, known: np.ndarray
    ) -> None:
        """R would quietly make a factor of a column of numbers with one stray cell."""
        decorated = np.array([bool(_DECORATED.fullmatch(cell)) for cell in cells])
        # Stages 1, 2 and 3+ are levels; so are a few age bands.
        many = len(set(compress(cells, known))) > 8
        numeric = (decorated | ~failed)[known].mean()
        if failed[known].mean() < (0.5 if many else 0.1) or (many and numeric > 0.5):
            raise HarnessError(
                f"Column {name!r} is mostly numbers or dates, but {cells[int(failed.argmax())]!r} "
                f"is not a plain number ({self.sheet.where(failed)}). Correct it, or --drop the "
                "column."
            )

    def _numbers(self, name: str, cells: list[str]) -> np.ndarray:
        """NaN for a cell that is no number."""
        if self._mark is None:
            unclear = np.array([bool(_THOUSANDS.fullmatch(cell)) for cell in cells])
            if unclear.any():
                raise HarnessError(
                    f"In column {name!r}, {self.sheet.where(unclear)}, the mark in "
                    f"{cells[int(unclear.argmax())]!r} could be for decimals or thousands. Save "
                    "the table with commas between cells, a decimal point, and no thousands "
                    "marks."
                )
        if self._mark != "," and not any("_" in cell for cell in cells):
            with suppress(ValueError):
                return np.array(cells, np.float64)
        return np.array([_number(cell, self._mark or ".") for cell in cells])

    @cached_property
    def _mark(self) -> str | None:
        """The file's decimal mark, if any cell shows it."""
        texts = [
            self.sheet.columns[k] for k in self.used if self.sheet.columns[k].dtype.kind == "O"
        ]
        cells = [cell for column in texts for cell in column if isinstance(cell, str)]
        with_comma = [cell for cell in cells if "," in cell and re.fullmatch(r"[-+\d.,eE]+", cell)]
        semicolons = self.sheet.separator == ";"
        if not with_comma and not semicolons:
            return "."
        commas, points = _showing(",", with_comma), _showing(".", cells)
        if points >= max(commas, 1):
            return "."
        if commas or (with_comma and semicolons):  # as write.csv2 saves
            self.sheet.notes.append("Commas in numbers are read as decimal marks.")
            return ","
        return None


def _showing(mark: str, cells: Iterable[str]) -> int:
    return sum(
        bool(_DECIMAL[mark].fullmatch(cell)) and not _THOUSANDS.fullmatch(cell) for cell in cells
    )


def _number(cell: str, mark: str) -> float:
    cell, other = cell.replace("\N{MINUS SIGN}", "-"), "," if mark == "." else "."
    whole, _, decimals = cell.partition(mark)
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}([{other}\s']\d{{3}})+", whole):
        whole = re.sub(r"[^-\d]", "", whole)
    try:
        return (
            np.nan
            if other in whole or "_" in cell
            else float(f"{whole}.{decimals}" if mark in cell else whole)
        )
    except ValueError:
        return np.nan


def _factor(cells: list[str], missing: np.ndarray, may_be_logical: bool = True) -> Factor:
    """Levels go in alphabetical order, whatever the locale: a before A before b."""
    logical = {cell.upper() for cell in compress(cells, ~missing)} <= {"TRUE", "FALSE"}
    logical &= may_be_logical
    if logical:
        cells = [cell.upper() for cell in cells]
    known = set(compress(cells, ~missing))
    levels = sorted(known, key=lambda level: (level.casefold(), level.swapcase()))
    codes = np.where(missing, -1, pd.Index(levels).get_indexer(cells))
    return Factor(levels, codes, logical=logical)
