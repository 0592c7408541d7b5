"""Telling a row number or an identifier, which can give the class away, from a feature."""

import re

import numpy as np

from harness.limits import MIN_ROWS
from harness.tables.values import Column, Factor, numbers_of

# What R, readr and pandas call a column of row names that came without a heading.
_ROW_NAMES = re.compile(r"|Unnamed: 0|\.\.\.1|row\.?names|__index_level_0__", re.I)
_ID_WORDS = {"id", "ids", "uid", "uuid", "mrn", "identifier", "barcode", "accession", "unnamed"}
_ID_NAMES = re.compile(
    r"(row|record|case|sample|subject|subj|patient|pat|participant|obs|observation|serial|study|p|s)?"
    r"(id|no|nr|num|number|code|key)|row|index|idx|record|sample|subject|patient|participant|obs"
)


def holds_row_names(name: str) -> bool:
    return bool(_ROW_NAMES.fullmatch(name))


def why_identifier(name: str, column: Column, y: np.ndarray) -> str | None:
    """Why a column looks like an identifier, if it does."""
    known = ~np.isnan(numbers_of(column))
    values = numbers_of(column)[known]
    y = y[known]
    n = len(y)
    if n < MIN_ROWS or y.min() == y.max():  # Too few values are left to tell.
        return None
    distinct, whole = len(np.unique(values)), bool((values == np.round(values)).all())
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    if _ID_WORDS.intersection(words) and distinct > 2 and (whole or words == ["id"]):
        return "its name says so"
    if _ID_NAMES.fullmatch("".join(words)) and distinct > 5 and (whole or _runs_one_way(values)):
        return "its name says so"
    if whole and 5 < distinct <= n / 2 and _groups_follow_classes(values, y):
        return f"it puts the rows in {distinct} groups, each of one class"
    if isinstance(column, Factor):
        return f"it has {distinct} different texts in {n} rows" if distinct > n / 2 else None
    steps = np.diff(values)
    if steps[0] and np.isclose(steps, steps[0], rtol=1e-6, atol=0).mean() >= 0.8:
        return "it counts the rows"
    if not whole or distinct < 0.9 * n:
        return None
    if all(_runs_one_way(values[y == side]) for side in (0, 1)):
        return "its whole numbers rise or fall with the rows"
    if distinct == n and np.ptp(values) <= max(1.5 * n, n * n / 20):
        return "it gives each row a whole number of its own"
    if values[y == 0].max() < values[y == 1].min() or values[y == 1].max() < values[y == 0].min():
        return "its whole numbers differ from row to row and part the classes perfectly"
    return None


def _runs_one_way(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _groups_follow_classes(values: np.ndarray, y: np.ndarray) -> bool:
    """Whether rows of one value always share their class, far beyond what chance would do."""
    alike = y.mean() ** 2 + (1 - y.mean()) ** 2
    by_chance = alike ** (len(y) - len(np.unique(values)))
    return bool(by_chance < 1e-3 and not np.isin(values[y == 0], values[y == 1]).any())
