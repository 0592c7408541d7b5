"""The files that a user's R model opened, so that a recording can tell when it is out of date.

Each is kept as a name and a state. The name is from the model's own folder, so that a project can
move and be run from anywhere. The state is a kind, what that kind needs, and a digest.
"""

import glob
import hashlib
import os
import re
import time
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from harness.study.replies import Opened
from harness.study.user_code import SourceFile

ABSENT = "absent"
# A file that R named relatively is kept from the working folder too: another may hold a namesake.
NAMESAKE = "namesake"
PROFILE = "profile"  # The name is that of an environment variable, which may name a profile.
_CLOCK_TICK = 0.01  # A file's time can lag the clock by so many seconds.


class FileLog:
    """In a worker: each file as it was when R first read it."""

    def __init__(self, model: SourceFile, working_folder: Path) -> None:
        self._model = model
        self._working_folder = working_folder
        self._met: set[tuple[str, str, str]] = set()
        self._opened = {(model.path.name, model.text_digest)}

    def add(self, entries: Iterable[str], began: float) -> Opened:
        """Take in what opened_files.R noted in a call. Return all that has been read so far."""
        noted = [entry.split("\t", 3) for entry in entries]
        written = {os.path.normpath(path) for use, *_, path in noted if use == "written"}
        for use, named, pattern, given in noted:
            path = os.path.normpath(given)
            if (use, pattern, path) in self._met or path in written:
                continue
            # What R wrote in this call is no input of it. Compiled code writes unannounced.
            if use == "read" and (os.path.isdir(path) or _was_written(path, began)):
                continue
            self._met.add((use, pattern, path))
            from_here = os.path.relpath(path, self._working_folder)
            is_near = named == "relative" or Path(path).is_relative_to(self._working_folder)
            digest = _digest(use, pattern, self._working_folder, from_here if is_near else path)
            self._opened.add((self._name(path, is_near), f"{use}\t{pattern}\t{digest}"))
            if use == "read" and named == "relative":
                self._opened.add((from_here, f"{NAMESAKE}\t\t{digest}"))
        return tuple(sorted(self._opened))

    def _name(self, path: str, is_near: bool) -> str:
        home = self._model.path.parent
        if is_near:  # On a cluster the working folder can be a copy of the user's.
            from_here = os.path.relpath(path, self._working_folder)
            return os.path.relpath(self._model.folder / from_here, home)
        return os.path.relpath(path, home) if Path(path).is_relative_to(home) else path


@cache
def log_of(model: SourceFile, working_folder: Path) -> FileLog:
    return FileLog(model, working_folder)


def named_profiles() -> Opened:
    """The profiles that the environment names now."""
    named = {name: os.environ.get(name, "") for name in ("R_PROFILE", "R_PROFILE_USER")}
    return tuple(
        (name, f"{PROFILE}\t\t{_digest('read', '', Path.cwd(), os.path.expanduser(path))}")
        for name, path in named.items()
    )


def changes(opened: Iterable[tuple[str, str]], model: SourceFile) -> Iterator[str]:
    """How the files around the model now differ from those that it opened."""
    home = model.path.parent
    seen = set()
    for name, state in sorted(opened, key=lambda each: (each[1].startswith(NAMESAKE), each)):
        if state == model.text_digest:  # The model itself, which may have been renamed.
            continue
        use, pattern, then = state.split("\t")
        if use == PROFILE:
            if (name, state) not in named_profiles():
                yield f"the profile that {name} names has changed"
            continue
        folder = model.folder if use == NAMESAKE else home
        if use in ("read", NAMESAKE):
            if use == NAMESAKE and os.path.normpath(folder / name) in seen:
                continue
            seen.add(os.path.normpath(folder / name))
        now = _digest(use, pattern, folder, name)
        if now == then or (use == NAMESAKE and now == ABSENT):
            continue
        if use == NAMESAKE:
            yield f"this working folder has another {name}"
        elif use != "read":
            yield f"other files are in {name}"
        elif now == ABSENT:
            yield f"{name} is missing"
        else:
            yield f"{name} is new" if then == ABSENT else f"{name} has changed"


def _was_written(path: str, since: float) -> bool:
    return os.path.isfile(path) and since - _CLOCK_TICK <= os.path.getmtime(path) <= time.time()


def _digest(use: str, pattern: str, folder: Path, name: str) -> str:
    path = Path(os.path.normpath(folder / name))
    if use in ("read", NAMESAKE):
        return file_digest(path)
    if use == "globbed":
        names = [os.path.basename(each) for each in glob.glob(name, root_dir=folder)]
    else:
        names = _listing(path, pattern, "recursive" in use, "any-case" in use)
    return hashlib.sha256(repr(sorted(names)).encode()).hexdigest()[:32]


def file_digest(path: Path) -> str:
    try:
        if not path.is_file():
            return ABSENT
        if path.suffix.lower() == ".r":  # Git may change a script's line endings.
            return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:32]
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except OSError:
        return ABSENT


def _listing(folder: Path, pattern: str, recursive: bool, any_case: bool) -> list[str]:
    """The files that R's list.files finds, but for recordings and Python's caches."""
    try:  # Python lacks R's named classes of characters. Matching more is the safe side.
        matches = re.compile("" if "[:" in pattern else pattern, re.I if any_case else 0).search
    except re.error:
        matches = re.compile("").search
    names = glob.glob("**" if recursive else "*", root_dir=folder, recursive=True)
    return [
        name
        for name in names
        if matches(os.path.basename(name))
        and (folder / name).is_file()
        and not name.endswith((".zip", ".pyc"))
    ]
