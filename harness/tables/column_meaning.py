"""What a column's cells mean: numbers, or the levels of a factor."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from harness.errors import listed
from harness.tables.columns import Column, Factor, as_text, numbers_of
from harness.tables.decimal_marks import NumberReader, UnclearError, has_mark
from harness.tables.files.missing import ANY_MISSING, MISSING_LEVELS
from harness.tables.files.sheet import Odd, Sheet, cell_text
from harness.tables.headings import Hint, hint_of
from harness.tables.measurements import FEW_LEVELS, why_no_levels
from harness.tables.problems import Problem, option
from harness.tables.spellings import look_alikes

# Beside one of these, a minus is a test's result.
_PLUS = re.compile(r"\(?(\d\s?)?\++\)?|\+/?-|±|trace", re.I)
_NO_ANSWER = re.compile(
    r"missing|refus|unknown|n.t know|no answer|not (appl|avail|asked|done|meas|rec)|^n/?a$", re.I
)


@dataclass
class Interpreter:
    """Reads one column, and collects what is wrong with it."""

    sheet: Sheet
    reader: NumberReader
    number: int
    is_outcome: bool
    is_kept: bool  # The user vouches for it with --keep.
    as_frame: bool  # Missing values are allowed, and texts stay as they are.
    problems: list[Problem] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.sheet.names[self.number]

    def column(self) -> Column | None:
        """None if its meaning is in doubt."""
        series = self.sheet.columns[self.number]
        if isinstance(series, Odd):
            self._refuse(f"holds {series.holds}", series.remedy)
            return None
        column = self._labelled(series) or self._unlabelled(series)
        if column is None:
            return None
        self._check_complete(numbers_of(column))
        if isinstance(column, Factor) and not self._has_true_levels(column):
            return None
        return column

    def _labelled(self, series: pd.Series) -> Factor | None:
        """A factor, if SPSS or Stata has a label for every value."""
        labels: Mapping[Any, str] = self.sheet.value_labels.get(self.number, {})
        values = sorted(series.dropna().unique().tolist()) if labels else []
        names = [labels[value] for value in values if value in labels]
        if not names:
            return None
        if len(names) == len(values) and (self.sheet.labels_are_levels or self.is_outcome):
            stored = list(map(as_text, values))
            if len(set(names)) < len(names):
                names = [f"{name} ({value})" for name, value in zip(names, stored, strict=True)]
            return Factor(names, pd.Index(values).get_indexer(series), declared=True, stored=stored)
        self.sheet.notes.append(f"Column {self.name!r} is read as its values, not their labels.")
        gaps = [value for value in values if _NO_ANSWER.search(labels.get(value, ""))]
        if gaps and not self.is_kept:
            said = listed(f"{as_text(value)} ({labels[value]!r})" for value in gaps)
            self._refuse(
                f"has {said} in {self.sheet.where(series.isin(gaps).to_numpy())}, which the file "
                "does not declare as missing",
                "Declare it",
                "If it is a true value",
            )
        return None

    def _unlabelled(self, series: pd.Series) -> Column | None:
        missing = series.isna().to_numpy()
        if isinstance(series.dtype, pd.CategoricalDtype):
            if self.is_outcome:
                series = series.cat.remove_unused_categories()
            levels = list(map(str, series.cat.categories))
            return Factor(levels, series.cat.codes.to_numpy(), series.cat.ordered, declared=True)
        if series.dtype.kind in "iuf":
            return np.where(missing, np.nan, series.to_numpy(float, na_value=0))
        is_text = self.sheet.typed and pd.api.types.infer_dtype(series) == "string"
        if is_text and self.as_frame:
            return Factor.of_texts(list(map(str, series)), missing, may_be_logical=False)
        cells = series.tolist()
        if not self.sheet.separator:  # A text file's cells are clean texts already.
            cells = list(map(cell_text, cells))
        return self._of_cells(cells, missing, is_text)

    def _of_cells(self, cells: list[str], missing: np.ndarray, is_text: bool) -> Column | None:
        distinct = set(cells)
        marks = {cell for cell in distinct if cell.casefold() in ANY_MISSING}
        if "-" in marks and any(map(_PLUS.fullmatch, distinct)):
            marks.remove("-")
        marked = missing | _among(cells, marks)
        # What R holds as text is a factor, though it be "1", "2" and "3"; but not many decimals.
        is_factor = is_text and not (len(distinct) > FEW_LEVELS and any(map(has_mark, distinct)))
        try:
            found = None if is_factor else self.reader.read(list(compress(cells, ~marked)))
        except UnclearError as unclear:
            if not (unclear.as_list and self.is_kept):
                self._refuse_unclear(cells, unclear)
                self._check_complete(np.where(marked, np.nan, 0))
                return None
            found = None
        if found:
            numbers = np.full(len(cells), np.nan)
            numbers[~marked], mark = found
            if is_text:
                self.sheet.notes.append(f"The texts of column {self.name!r} are read as numbers.")
            if mark == ",":
                self.sheet.notes.append("Commas in numbers are read as decimal marks.")
            return numbers
        if self.as_frame or self.is_kept:
            marked = missing | _among(cells, MISSING_LEVELS)
        return Factor.of_texts(cells, marked, may_be_logical=True)

    def _refuse_unclear(self, cells: list[str], unclear: UnclearError) -> None:
        found = self._cells(cells, _among(cells, unclear.cells))
        if unclear.as_list:
            self._refuse(
                f"has {found}, which could be decimals or lists",
                "For decimals, give --decimal comma",
                "If each list is a level",
            )
        else:
            self._refuse(
                f"has {found}, where the mark is ambiguous: it could be for decimals or thousands",
                "Name the decimal mark with --decimal point or --decimal comma",
            )

    def _check_complete(self, numbers: np.ndarray) -> None:
        remedy = "No row is dropped for you: fill them in or remove them"
        missing = np.isnan(numbers)
        if missing.any() and not self.as_frame:
            also = (
                " If your own R model and its port deal with them, compare the two with --as-frame."
            )
            self._refuse(f"has missing values in {self.sheet.where(missing)}", remedy, also=also)
        if np.isinf(numbers).any():
            self._refuse(f"has infinite values in {self.sheet.where(np.isinf(numbers))}", remedy)

    def _has_true_levels(self, factor: Factor) -> bool:
        counts = factor.counts
        if len(set(factor.levels)) < len(factor.levels):
            self._refuse("has two levels that are written alike", "Rename one")
            return False
        # An order or a value label is somebody's word that these are levels. Patients' codes
        # are refused later, as what they are.
        is_vouched = self.is_outcome or factor.ordered or bool(factor.stored)
        is_code = hint_of(self.name) is Hint.IDENTIFIER and len(counts) > FEW_LEVELS
        doubt = None if is_vouched or is_code else why_no_levels(counts, factor.declared)
        if doubt:
            may_keep = not doubt.certain and len(counts) <= len(factor.codes) / 2
            if not (may_keep and self.is_kept):
                cells = [factor.levels[code] for code in factor.codes]
                self._refuse(
                    f"holds {doubt.holds}: {self._cells(cells, factor.rows_with([*doubt.cells]))}",
                    "Turn them into plain numbers",
                    "If each text is a level" if may_keep else "",
                )
                return False
        if not self.is_kept and (groups := look_alikes(counts)):
            spellings = listed(" and ".join(map(repr, group)) for group in groups)
            rarer = [k for group in groups for k in sorted(group, key=counts.__getitem__)[:-1]]
            self._refuse(
                f"has levels that differ only in letter case, spacing or a trailing mark: "
                f"{spellings} (the rarer in {self.sheet.where(factor.rows_with(rarer))})",
                "Spell them alike",
                "If they are different levels",
            )
        return True

    def _cells(self, cells: list[str], flags: np.ndarray) -> str:
        texts = dict.fromkeys(compress(cells, flags))
        return f"{listed((repr(text[:40]) for text in texts), 3)} in {self.sheet.where(flags)}"

    def _refuse(self, fault: str, remedy: str, keep_if: str = "", also: str = "") -> None:
        text = f"Column {self.name!r} {fault}. {remedy}"
        text += "." if self.is_outcome else f", or --drop the column.{also}"
        if keep_if:
            text += f" {keep_if}, give {option('--keep', self.name)}."
        self.problems.append(Problem(text, None if self.is_outcome else self.number))


def _among(cells: list[str], texts: Collection[str]) -> np.ndarray:
    if not texts:
        return np.zeros(len(cells), bool)
    return np.array([cell in texts for cell in cells], bool)
