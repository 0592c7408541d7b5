"""In a worker: the files that a Python script writes, those of R's that it reads, and R's start.

Python tells of the files that it opens itself. Compiled code and other programs do not, so each of
R's files also gets an old time of access, which any reading moves.
"""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from harness.installation import R_SCRIPTS
from harness.scripts.running import ScriptRun
from harness.scripts.written_files import changed_at, quoted_paths
from harness.values.workspace import Written

_TWO_DAYS = 2 * 86_400 * 10**9
_EVENTS = frozenset({"open", "os.remove", "os.rename", "shutil.rmtree", "subprocess.Popen"})


class FileWatch:
    def __init__(self, run: ScriptRun, written: Written, line: Callable[[], int]) -> None:
        self.read: set[str] = set()
        self.lines: dict[str, int] = {}  # at which it opened a file to write, by path
        self._line = line
        self._code = "\n".join(run.script.listing.lines)
        self._run = run
        self._written = written
        self._times: dict[str, tuple[int, int]] = {}  # of the files that still hold what R wrote
        self._extended: set[str] = set()
        self._unseen: set[str] = set()  # Their file system keeps no times of access.
        self._started = run.scratch / "R has started"
        quoted = quoted_paths(self._code, str(run.script.folder))
        for path in {*written.names, *map(os.path.realpath, filter(self._is_rs, quoted))}:
            with suppress(OSError):
                self._arm(path)
        os.environ.update(R_TESTS=str(R_SCRIPTS / "started.R"), R_PARITY_STARTED=str(self._started))
        sys.addaudithook(self._hear)

    @property
    def has_started_r(self) -> bool:
        return self._started.exists()

    def look(self) -> None:
        """After a statement."""
        for path in list(self._times):
            self._look_at(path)

    def finish(self) -> None:
        """Where no reading can be seen, a file that the script names and leaves counts as read."""
        self.look()
        left = self._unseen & self._times.keys()
        self.read |= {path for path in left if os.path.basename(path) in self._code}

    def _arm(self, path: str) -> None:
        modified = os.stat(path).st_mtime_ns
        old = (max(modified - _TWO_DAYS, 0), modified)
        try:
            os.utime(path, ns=old)
            armed = _times_of(path)
            with open(path, "rb") as file:
                file.read(1)
            if _times_of(path) == armed:
                self._unseen.add(path)
            os.utime(path, ns=old)
        except OSError:
            self._unseen.add(path)
        self._times[path] = _times_of(path)

    def _look_at(self, path: str) -> None:
        if (before := self._times.get(path)) is None:
            return
        now = _times_of(path) if os.path.exists(path) else None
        if now is None or now[0] != before[0]:  # One that is gone may be read under another name.
            self.read.add(path)
            self._times.pop(path, None)
        elif now != before and path not in self._extended:
            self._times.pop(path, None)

    def _is_rs(self, path: str) -> bool:
        """It changed while R ran, and is none of the system's or of Python's own."""
        first, last = self._written.period
        is_own = path.startswith(("/proc/", "/sys/", "/dev/", f"{sys.prefix}/lib/"))
        return not is_own and "__pycache__" not in path and first <= changed_at(path) <= last

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or isinstance(arguments[0], int):
            return
        with suppress(OSError, LookupError, TypeError, ValueError):
            path = os.path.realpath(os.fsdecode(arguments[0]))
            if event == "open":
                self._opens(path, arguments[2])
            elif event == "subprocess.Popen":  # It may be given none of our environment.
                if os.path.basename(path) in ("R", "Rscript"):
                    self._started.touch()
            elif event == "os.rename":
                self._give_up([os.path.realpath(os.fsdecode(arguments[1]))])
            else:
                self._give_up(k for k in self._times if f"{k}/".startswith(f"{path}/"))

    def _opens(self, path: str, flags: int) -> None:
        if flags & (os.O_WRONLY | os.O_RDWR):
            is_aside = path.startswith((os.environ["TMPDIR"], str(self._run.scratch)))
            if not is_aside and "__pycache__" not in path and "/." not in path:
                self.lines[path] = self._line()
        if flags & os.O_TRUNC:
            self._give_up([path])
        elif flags & os.O_WRONLY:
            self._look_at(path)
            self._extended.add(path)
        else:
            self._look_at(path)
            if path in self._times or self._is_rs(path):
                self.read.add(path)

    def _give_up(self, paths: Iterable[str]) -> None:
        """They are about to be emptied or removed."""
        for path in list(paths):
            self._look_at(path)
            self._times.pop(path, None)


def _times_of(path: str) -> tuple[int, int]:
    found = os.stat(path)
    return found.st_atime_ns, found.st_mtime_ns
