"""The values in a saved file: a table, JSON, an .rds, an .RData or an .npz."""

import io
import math
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np

from harness.errors import HarnessError
from harness.tables.files import formats, json_files, labelled_files
from harness.tables.files.workbooks import refuse_bare_formulas, worksheets
from harness.values import building
from harness.values.forms import Array, Entries, Frame, Kind, Opaque, Value, children, texts
from harness.values.of_python import value_of
from harness.values.reading import long_numbers
from harness.values.reading.json_values import frame_of_json, rounding_of, value_of_json
from harness.values.reading.raw_table import Margins, RawTable
from harness.values.reading.sas_values import value_of_sas
from harness.values.reading.saved_file import SavedFile, lone_name
from harness.values.reading.text_tables import table_of_text
from harness.values.reading.worksheet_tables import table_of_worksheet
from harness.values.workspace import Variable

Saved = dict[str, Value] | Value
"""Values under their names, or the one value that a file is."""

PICKLES = (".pkl", ".pickle", ".joblib", ".pt", ".pth", ".dill", ".p")
_NO_PICKLES = "is a pickle, and opening one runs its code. Save arrays of numbers or of str"


def read_saved(path: Path, mark: str | None) -> SavedFile:
    try:
        return formats.read_file(path, partial(_saved_file, path, mark))
    except HarnessError as error:
        raise HarnessError(f"{path}: {error}") from None


def read_plain_values(rds: bytes) -> Mapping[str, Value]:
    """A list that plain_values.R has saved."""
    saved = _r(rds)
    assert not isinstance(saved, dict)
    return children(saved)


def as_workspace(path: Path, saved: Saved) -> SavedFile:
    values = saved if isinstance(saved, dict) else {lone_name(path.name): saved}
    variables = {name: Variable(value) for name, value in values.items()}
    return SavedFile(path.name, "file", variables, is_nameless=not isinstance(saved, dict))


def _saved_file(path: Path, mark: str | None, content: bytes, ending: str) -> SavedFile:
    if ending in PICKLES or content[:2] in (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"):
        raise HarnessError(f"It {_NO_PICKLES} with numpy.savez, or a table as Parquet or CSV.")
    if not content or content.isspace():
        raise HarnessError("It is empty.")
    if ending in _TYPED:
        has_blanks = ending in labelled_files.SAS_READERS
        return replace(as_workspace(path, _TYPED[ending](content)), has_blanks=has_blanks)
    if ending in json_files.ENDINGS:
        return _json(path, content, ending)
    if ending in formats.WORKBOOKS:
        return _workbook(path, content, mark)
    return _lone_table(path, table_of_text(content, ending), mark)


def _checked(frame: Frame) -> Value:
    return building.too_large(frame.rows * len(frame.columns)) or frame


def _lone_table(path: Path, table: RawTable, mark: str | None) -> SavedFile:
    saved = as_workspace(path, _checked(table.frame(mark)))
    margins = dict.fromkeys(saved.variables, table.margins)
    return replace(saved, margins=margins, has_blanks=table.has_blanks)


def _workbook(path: Path, content: bytes, mark: str | None) -> SavedFile:
    sheets = worksheets(content)
    refuse_bare_formulas(content)
    if len(sheets) == 1:
        return _lone_table(path, table_of_worksheet(sheets[0]), mark)
    notes = [each.name for each in sheets if each.is_notes]
    values: dict[str, Value] = {}
    margins: dict[str, Margins] = {}
    for sheet in sheets:
        table = table_of_worksheet(sheet)
        if sheet.is_notes and (table.margins.above or table.margins.strays or not sheet.rows[1:]):
            cells = [cell for _, row in sheet.rows for cell in row if cell]
            values[sheet.name] = Array.of(Kind.TEXT, texts(map(str, cells)))
            continue
        try:
            values[sheet.name] = _checked(table.frame(mark))
        except HarnessError as error:
            raise HarnessError(f"Sheet {sheet.name!r}: {error}") from None
        margins[sheet.name] = table.margins
    saved = as_workspace(path, values)
    return replace(saved, margins=margins, notes=notes if len(notes) < len(sheets) else [])


def _json(path: Path, content: bytes, ending: str) -> SavedFile:
    top = formats.parsed_json(content, ending)
    value = value_of_json(top)
    remarks = [rounding] if (rounding := rounding_of(content)) else []
    if not isinstance(value, Entries) or not value.is_named:
        return replace(as_workspace(path, value), remarks=remarks)
    return replace(
        as_workspace(path, dict(value.entries)),
        tables={name: _json_tables(each) for name, each in top.items()},
        as_one_value=[value, *_json_tables(top)],
        remarks=remarks,
    )


def _json_tables(item: Any) -> list[Value]:
    """The ways in which an object may be a table. Only the other side can tell."""
    tables = [] if json_files.certain_table(item) else json_files.possible_tables(item)
    return list(map(frame_of_json, tables))


def _r(content: bytes) -> Saved:
    # rdata takes longer to import than most tables take to read.
    from harness.tables.files.r_objects import parsed_object
    from harness.values.reading.r_values import value_of_r

    top = parsed_object(content)
    if content.startswith(b"RD"):
        pairs = top.pairs(top.parsed)
        return {name: value_of_r(each) for name, each in pairs if name != ".Random.seed"}
    return value_of_r(top)


def _npz(content: bytes) -> Saved:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {
            name.removesuffix(".npy"): _array(
                partial(archive.open, name), name.removesuffix(".npy")
            )
            for name in archive.namelist()
        }


def _array(opened: Callable[[], IO[bytes]], name: str) -> Value:
    """Its header is read first, so that one that is too large takes no memory."""
    with opened() as stream:
        is_old = np.lib.format.read_magic(stream) == (1, 0)
        read = (
            np.lib.format.read_array_header_1_0 if is_old else np.lib.format.read_array_header_2_0
        )
        shape, _, dtype = read(stream)
    if dtype.hasobject:
        raise HarnessError(f"Its array {name!r} {_NO_PICKLES}: for texts, use .astype(str).")
    refusal: Opaque | None = building.too_large(math.prod(shape) * max(dtype.itemsize // 64, 1))
    with opened() as stream:
        return refusal or value_of(np.lib.format.read_array(stream, allow_pickle=False))


def _labelled(reader: str, content: bytes) -> Value:
    return value_of(labelled_files.labelled_frame(reader, content)[0])


def _sas(reader: str, content: bytes) -> Saved:
    values = {
        k: value_of_sas(each) for k, each in labelled_files.sas_tables(reader, content).items()
    }
    return values if len(values) > 1 else next(iter(values.values()))


def _parquet(content: bytes) -> Value:
    frame = formats.parquet_frame(content)
    value = value_of(frame)
    if not isinstance(value, Frame):
        return value
    columns = {
        name: long_numbers.of_decimals(cells) or column
        for (name, column), (_, cells) in zip(value.columns.items(), frame.items(), strict=True)
    }
    return replace(value, columns=columns)


_TYPED: dict[str, Callable[[bytes], Saved]] = {
    **dict.fromkeys(formats.R_FILES, _r),
    **dict.fromkeys(formats.PARQUETS, _parquet),
    **{ending: partial(_labelled, reader) for ending, reader in labelled_files.READERS.items()},
    **{ending: partial(_sas, reader) for ending, reader in labelled_files.SAS_READERS.items()},
    ".npz": _npz,
    ".npy": lambda content: _array(partial(io.BytesIO, content), "value"),
}
