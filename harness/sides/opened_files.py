"""The files that a user's R model opened, so that a recording can tell when it is out of date."""

import glob
import hashlib
import os
import time
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from harness.outcomes import Opened
from harness.user_code import SourceFile

ABSENT = "absent"
LISTING = "listing of "
_CLOCK_TICK = 0.01  # A file's time can lag the clock by so many seconds.


class FileLog:
    """In a worker: each file's digest as it was when R first read it."""

    def __init__(self, model: SourceFile, working_folder: Path) -> None:
        self._model = model
        self._working_folder = working_folder
        self._met: set[str] = set()
        self._digests = {model.path.name: model.text_digest}

    def add(self, entries: Iterable[str], began: float) -> Opened:
        """Take in what watching.R noted in a call. Return all that the model has read so far."""
        noted = [entry.split(" ", 2) for entry in entries]
        written = {os.path.normpath(path) for use, _, path in noted if use == "written"}
        for use, named, given in noted:
            path = os.path.normpath(given)
            if path in self._met or os.path.isdir(path):
                continue
            # What R wrote in this call is no input of it. Compiled code writes unannounced.
            if path in written or (os.path.isfile(path) and _was_written(path, began)):
                continue
            self._met.add(path)
            digest = _listing_digest(path) if use == "listed" else _file_digest(Path(path))
            self._digests.setdefault(self._name(Path(path), named == "relative"), digest)
        return tuple(sorted(self._digests.items()))

    def _name(self, path: Path, named_relatively: bool) -> str:
        """From the model's own folder, so that a project can move and be run from anywhere."""
        home = self._model.path.parent
        if named_relatively or path.is_relative_to(self._working_folder):
            # On a cluster the working folder can be a copy of the user's.
            path = self._model.folder / os.path.relpath(path, self._working_folder)
        elif not path.is_relative_to(home):
            return str(path)
        return os.path.relpath(path, home)


def _was_written(path: str, since: float) -> bool:
    return since - _CLOCK_TICK <= os.path.getmtime(path) <= time.time()


@cache
def log_of(model: SourceFile, working_folder: Path) -> FileLog:
    return FileLog(model, working_folder)


def changes(opened: Iterable[tuple[str, str]], model: SourceFile) -> Iterator[str]:
    """How the files around the model now differ from those that it opened."""
    for name, then in sorted(opened):
        if then == model.text_digest:  # The model itself, which may have been renamed.
            continue
        path = model.path.parent / name
        if then.startswith(LISTING):
            if _listing_digest(os.path.normpath(path)) != then:
                yield f"other files match {name}"
            continue
        now = _file_digest(Path(os.path.normpath(path)))
        if now == then:
            continue
        if now == ABSENT:
            yield f"{name} is missing"
        else:
            yield f"{name} is new" if then == ABSENT else f"{name} has changed"


def _file_digest(path: Path) -> str:
    try:
        if not path.is_file():
            return ABSENT
        if path.suffix.lower() == ".r":  # Git may change a script's line endings.
            return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:32]
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except OSError:
        return ABSENT


def _listing_digest(pattern: str) -> str:
    names = sorted(os.path.basename(each) for each in glob.glob(pattern, recursive=True))
    return LISTING + hashlib.sha256(repr(names).encode()).hexdigest()[:32]
