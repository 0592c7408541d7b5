"""The file format of an R script's values. It holds no pickles.

A zip of two members. ``script.json`` has the format's version and a `ScriptLog`. ``values.rds`` is
a named list, in the form that plain_values.R describes.
"""

import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any, TypedDict, cast

from harness import limits
from harness.errors import HarnessError
from harness.storage.files import write_whole

FORMAT = 2
_LOG = "script.json"
_VALUES = "values.rds"


class Assignment(TypedDict):
    name: str
    line: int
    code: str
    is_evidence: bool
    drew: bool


class Printing(TypedDict):
    code: str
    line: int
    is_kept: bool
    shows: list[str]
    is_write: bool
    files: list[str]


class Loss(TypedDict):
    variable: str
    code: str
    line: int


class ScriptLog(TypedDict):
    format: int
    script: str  # its name
    digest: str  # of its text
    places: list[str]  # its path from the working folder, and in a recording from that too
    opened: list[tuple[str, str]]  # the files that it read; see sides/opened_files.py
    versions: dict[str, str]
    variables: list[Assignment]
    printed: list[Printing]
    # Since format 2:
    lost: list[Loss]
    uncalled: list[str]
    written: list[tuple[str, str]]  # from the working folder; and in full, if it lies outside
    folder: str  # the working folder, from the script's
    startup: dict[str, str]  # see sides/startup_files.py
    home: str


def members(path: Path) -> list[str]:
    """None for a file that is no zip."""
    if not zipfile.is_zipfile(path):
        return []
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    except zipfile.BadZipFile:
        return []


def is_script_recording(path: Path) -> bool:
    return _LOG in members(path)


def write_script_recording(path: Path, log: ScriptLog, values: bytes) -> None:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_LOG, json.dumps(log, indent=1))
        archive.writestr(_VALUES, values)
    write_whole(path, content.getvalue())


def read_script_recording(path: Path) -> tuple[ScriptLog, bytes]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > limits.SCRIPT_BYTES:
                raise HarnessError(f"{path} is too large once unpacked.")
            log = json.loads(archive.read(_LOG))
            if log["format"] == 1:
                log = _of_format_1(log)
            elif log["format"] != FORMAT:
                raise HarnessError(
                    f"{path} is in format {log['format']}, and this release reads up to format "
                    f"{FORMAT}. Upgrade r-parity."
                )
            fields = {name: log[name] for name in ScriptLog.__annotations__}
            return cast(ScriptLog, fields), archive.read(_VALUES)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise HarnessError(f"{path} is a damaged recording ({error}).") from error


def _of_format_1(log: dict[str, Any]) -> dict[str, Any]:
    printed = [{**each, "is_write": False, "files": []} for each in log["printed"]]
    unknown = {"lost": [], "uncalled": [], "written": [], "folder": ".", "startup": {}, "home": ""}
    return {**log, **unknown, "printed": printed}
