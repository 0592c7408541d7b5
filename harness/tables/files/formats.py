"""Reading each kind of file."""

import io
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import charset_normalizer
import pandas as pd

from harness import limits
from harness.errors import HarnessError
from harness.tables.files import json_files
from harness.tables.files.labelled_files import (
    READERS,
    SAS_READERS,
    sheet_of_labelled,
    sheet_of_sas,
)
from harness.tables.files.separators import sheet_of_text
from harness.tables.files.sheet import Sheet, sheet_of_frame
from harness.tables.files.unpacking import check_size, unpacked
from harness.tables.files.workbooks import sheet_of_workbook

Read = TypeVar("Read")

WORKBOOKS = (".xlsx", ".xlsm", ".xls")
PARQUETS = (".parquet", ".pq")
R_FILES = (".rds", ".rdata", ".rda")
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_sheet(path: Path, outcome: str) -> Sheet:
    return read_file(path, lambda content, ending: _READERS.get(ending, _text)(content, outcome))


def read_file(path: Path, read: Callable[[bytes, str], Read]) -> Read:
    """`read` gets the unpacked content, and the ending that goes with it."""
    if not path.is_file():
        raise HarnessError("There is no such file.")
    ending = path.suffix
    try:
        content, ending = unpacked(path)
        if not content and ending in _READERS:
            raise HarnessError("It is empty.")
        with warnings.catch_warnings(action="ignore"):
            return read(content, ending)
    except (HarnessError, ModuleNotFoundError):
        raise
    except PermissionError:
        raise HarnessError("You have no permission to read it.") from None
    except MemoryError:
        raise HarnessError("It does not fit in this machine's memory.") from None
    except Exception:  # Each library has errors of its own for a damaged file.
        raise HarnessError(
            f"It cannot be read as a {ending or 'text'} file: it is damaged, locked by a password, "
            "of another kind than its name says, or holds what only its own program can read. Save "
            "the table again, alone, or as CSV."
        ) from None


def _text(content: bytes, outcome: str) -> Sheet:
    # Far beyond the limit, even if every second line is empty.
    if content.count(b"\n") > 3 * limits.MOST["--n"]:
        raise HarnessError(f"It has too many lines; a study takes {limits.MOST['--n']:,} rows.")
    return sheet_of_text(_decoded(content), outcome)


def in_utf_8(content: bytes) -> bytes:
    """ASCII is that already, and a large file takes seconds to copy."""
    return content if content.isascii() and b"\0" not in content else _decoded(content).encode()


def _decoded(content: bytes) -> str:
    # Valid UTF-8 is never put to a guess, which takes a minus or a times sign for Windows-1252.
    if b"\0" not in content:
        with suppress(UnicodeDecodeError):
            return content.decode("utf_8_sig")
    text = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=1.0).best()
    if text is None or "\0" in str(text):
        raise HarnessError(
            "It is not text in UTF-8, UTF-16 or Windows-1252, and its name does not end in one of "
            f"{', '.join(_READERS)}."
        )
    return str(text)


def _parquet(content: bytes, outcome: str) -> Sheet:
    return sheet_of_frame(parquet_frame(content))


def parquet_frame(content: bytes) -> pd.DataFrame:
    import pyarrow.parquet

    about = pyarrow.parquet.read_metadata(io.BytesIO(content))
    check_size(8 * about.num_rows * about.num_columns)
    check_size(sum(about.row_group(k).total_byte_size for k in range(about.num_row_groups)))
    table = pyarrow.parquet.read_table(pyarrow.BufferReader(content))
    # Beside a missing value, pandas would make doubles of whole numbers.
    return table.to_pandas(integer_object_nulls=any(map(_has_long_gaps, table.columns)))


def _has_long_gaps(column: Any) -> bool:
    """Whether it has missing values among whole numbers that a double cannot hold."""
    import pyarrow.compute

    if not (column.null_count and pyarrow.types.is_integer(column.type)):
        return False
    ends = pyarrow.compute.min_max(column).as_py().values()
    return any(abs(end or 0) >= limits.LARGEST_EXACT for end in ends)


def _r(content: bytes, outcome: str) -> Sheet:
    from harness.tables.files.r_files import sheet_of_r_file

    return sheet_of_r_file(content, outcome)


def parsed_json(content: bytes, ending: str) -> Any:
    return json_files.parsed_json(_decoded(content), ending)


def _json(ending: str, content: bytes, outcome: str) -> Sheet:
    return json_files.sheet_of_json(parsed_json(content, ending), outcome)


_READERS: dict[str, Callable[[bytes, str], Sheet]] = {
    **dict.fromkeys(WORKBOOKS, sheet_of_workbook),
    **dict.fromkeys(PARQUETS, _parquet),
    **dict.fromkeys(R_FILES, _r),
    **{ending: partial(sheet_of_labelled, reader) for ending, reader in READERS.items()},
    **{ending: partial(sheet_of_sas, reader) for ending, reader in SAS_READERS.items()},
    **{ending: partial(_json, ending) for ending in json_files.ENDINGS},
}
