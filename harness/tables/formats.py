"""Reading each kind of file."""

import warnings
from pathlib import Path
from typing import Any

import charset_normalizer
import numpy as np
import pandas as pd

from harness.errors import HarnessError, listed
from harness.tables import layouts
from harness.tables.sheet import Sheet

MOST_BYTES = 2**30
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_sheet(path: Path, outcome: str) -> Sheet:
    if not path.is_file():
        raise HarnessError("There is no such file.")
    if path.stat().st_size > MOST_BYTES:
        raise HarnessError(f"It has {path.stat().st_size / 2**30:.1f} GiB; the limit is 1 GiB.")
    reader = _READERS.get(path.suffix.lower(), _text)
    try:
        with warnings.catch_warnings(action="ignore"):
            return reader(path, outcome)
    except HarnessError:
        raise
    except Exception as error:  # Each library has errors of its own for a damaged file.
        raise HarnessError(
            f"It cannot be read as a {path.suffix} file: {' '.join(str(error).split())}"
        ) from error


def _text(path: Path, outcome: str) -> Sheet:
    text = charset_normalizer.from_path(path, cp_isolation=ENCODINGS, threshold=1.0).best()
    if text is None or "\0" in str(text):
        raise HarnessError(
            "It is not text in UTF-8, UTF-16 or Windows-1252, and its name does not end in "
            ".xlsx, .xls, .parquet or .rds."
        )
    return layouts.sheet_of_text(str(text), outcome)


def _excel(path: Path, outcome: str) -> Sheet:
    book = pd.read_excel(path, sheet_name=None, header=None, dtype=object, na_filter=False)
    grids = {
        name: list(
            layouts.filled_rows(
                (k, list(map(str, row))) for k, row in enumerate(frame.to_numpy(), 1)
            )
        )
        for name, frame in book.items()
    }
    filled = [name for name, rows in grids.items() if rows]
    named = [name for name in filled if layouts.names_outcome(grids[name], outcome)]
    if len(named) > 1:
        raise HarnessError(
            f"The sheets {listed(map(repr, named))} all have a column {outcome!r}; save one alone."
        )
    if not filled:
        raise HarnessError("It is empty.")
    sheet = layouts.sheet_of_rows(grids[(named or filled)[0]], outcome, "row")
    sheet.notes += [f"The table is the sheet {name!r}." for name in named if len(filled) > 1]
    return sheet


def _parquet(path: Path, outcome: str) -> Sheet:
    return sheet_of_frame(pd.read_parquet(path))


def _rds(path: Path, outcome: str) -> Sheet:
    import rdata

    def data_frame(columns: dict[str, Any], attributes: Any) -> Any:
        # scale() leaves a matrix of one column.
        flat = {
            name: np.ravel(each) if np.shape(each)[1:] == (1,) else each
            for name, each in columns.items()
        }
        return rdata.conversion.dataframe_constructor(flat, attributes)

    # Dates are refused wherever they come from, so their values do not matter.
    dates = dict.fromkeys(
        ("Date", "POSIXct"), lambda values, _: np.zeros(len(values), "datetime64[s]")
    )
    parsed = rdata.parser.parse_file(path, extension=".rds")
    classes = {**rdata.conversion.DEFAULT_CLASS_MAP, **dates, "data.frame": data_frame}
    sheet = sheet_of_frame(rdata.conversion.convert(parsed, constructor_dict=classes))
    if len(sheet.names) < len(parsed.object.value):
        raise HarnessError("Some of its columns have the same name; rename them.")
    return sheet


def sheet_of_frame(frame: Any) -> Sheet:
    """A DataFrame's index is its row names, and no column."""
    if not isinstance(frame, pd.DataFrame):
        raise HarnessError(f"It holds a {type(frame).__name__}, not a data frame.")
    names, columns = (
        [str(name).strip() for name in frame],
        [c.reset_index(drop=True) for _, c in frame.items()],
    )
    notes = [
        f"The index {name!r} holds row names, and is no feature."
        for name in frame.index.names
        if name
    ]
    counted = frame.index.equals(pd.RangeIndex(len(frame)))
    row_names = [] if counted else frame.index.tolist()
    return Sheet(
        names, columns, range(1, len(frame) + 1), "row", notes, typed=True, row_names=row_names
    )


_READERS = {
    ".xlsx": _excel,
    ".xlsm": _excel,
    ".xls": _excel,
    ".parquet": _parquet,
    ".pq": _parquet,
    ".rds": _rds,
}
