"""The file format of an R script's values. It holds no pickles.

A zip. ``script.json`` has the format's version and a `ScriptLog`. ``values.rds`` is a list by
event, in the form of plain_values.R. ``outputs/1`` and so on are the files that R wrote.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict, cast

from harness import limits
from harness.errors import HarnessError
from harness.storage.files import write_whole

FORMAT = 2
_LOG = "script.json"
_VALUES = "values.rds"


class ScriptLog(TypedDict):
    format: int
    script: str  # its name
    digest: str  # of its text
    places: list[str]  # its path from the working folder, and in a recording from that too
    opened: list[tuple[str, str]]  # the files that it read; see storage/opened_files.py
    versions: dict[str, str]
    run: dict[str, Any]  # R's account of it; see results.R, and old_recordings.py for format 1
    # Since format 2:
    lines: list[str]
    parts: list[Any]  # of its listing
    failure: tuple[str, int] | None  # with its line
    written: list[tuple[str, str]]  # from the working folder; and in full, if it lies outside
    outputs: list[tuple[str, int]]  # those of them that are held, each with its line
    folder: str  # the working folder, from the script's
    startup: dict[str, str]  # see startup_files.py
    home: str


@dataclass(frozen=True)
class Recording:
    log: ScriptLog
    values: bytes
    outputs: Sequence[bytes]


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


def write_script_recording(path: Path, recording: Recording) -> None:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_LOG, json.dumps(recording.log))
        archive.writestr(_VALUES, recording.values)
        for number, output in enumerate(recording.outputs, 1):
            archive.writestr(f"outputs/{number}", output)
    write_whole(path, content.getvalue())


def read_script_recording(path: Path) -> Recording:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > 2 * limits.SCRIPT_BYTES:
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
            outputs = [archive.read(f"outputs/{k + 1}") for k in range(len(log["outputs"]))]
            return Recording(cast(ScriptLog, fields), archive.read(_VALUES), outputs)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise HarnessError(f"{path} is a damaged recording ({error}).") from error


def _of_format_1(log: dict[str, Any]) -> dict[str, Any]:
    run = {name: log[name] for name in ("variables", "printed")}
    unknown: dict[str, Any] = {name: [] for name in ("lines", "parts", "written", "outputs")}
    return log | unknown | {"run": run, "failure": None, "folder": ".", "startup": {}, "home": ""}
