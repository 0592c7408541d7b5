"""The making of a recording."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from harness.errors import HarnessError
from harness.sides.recorded_r import RecordedR, is_of
from harness.storage.archive import write_archive
from harness.storage.files import check_writable
from harness.storage.opened_files import changes
from harness.study.cells import Cell
from harness.study.models import Model
from harness.study.probes.designs import Probe
from harness.study.replies import Reply
from harness.study.user_code import SourceFile

# A recording keeps this many of a cell's probabilities: three fits' worth at n = 100.
KEPT_PROBABILITIES = 300


class Recorder:
    """Collects R's replies. What the file already holds is kept, unless it is out of date."""

    def __init__(self, path: Path, versions: Mapping[str, str]) -> None:
        self._path = path
        self._versions = dict(versions)
        self._replies: dict[str, Reply] = {}
        self._r_files: set[SourceFile] = set()
        check_writable(path.parent)
        self._earlier()

    def has(self, unit: Cell | Probe) -> bool:
        return unit.key in self._replies

    def held(self, models: Iterable[Model]) -> RecordedR:
        """What the file holds and can vouch for: of an R model, what rests on today's files."""
        earlier = self._earlier()
        files = {model.r_file for model in models if model.r_file}
        replies = {
            key: each
            for key, each in _still_true(earlier.replies, files).items()
            if each.opened or not any(is_of(key, file) for file in files)
        }
        return replace(earlier, replies=replies)

    def add(self, unit: Cell | Probe, reply: Reply) -> None:
        kept = max(KEPT_PROBABILITIES, 2 * unit.data.n) if isinstance(unit, Cell) else None
        if kept and reply.probabilities.size > kept:
            reply = replace(reply, probabilities=reply.probabilities[:kept].copy(), abridged=True)
        self._replies[unit.key] = reply
        if unit.model.r_file:
            self._r_files.add(unit.model.r_file)

    def save(self) -> None:
        lock = self._path.with_name(f".{self._path.name}.lock")
        with FileLock(lock):
            earlier = self._earlier()
            header = {"versions": {**earlier.versions, **self._versions}}
            replies = _still_true(earlier.replies, self._r_files) | self._replies
            write_archive(self._path, header, replies, compressed=True)
        lock.unlink(missing_ok=True)

    def _earlier(self) -> RecordedR:
        if not os.path.lexists(self._path):
            return RecordedR({}, {})
        try:
            earlier = RecordedR.read([self._path])
        except HarnessError as error:
            raise HarnessError(f"--record will not replace what is there: {error}") from None
        for name, version in self._versions.items():
            if earlier.versions.get(name, version) != version:
                raise HarnessError(
                    f"{self._path} was recorded with {name} {earlier.versions[name]}, and this is "
                    f"{version}. Delete it, or --record to another file."
                )
        return earlier


def _still_true(earlier: Mapping[str, Reply], files: Iterable[SourceFile]) -> dict[str, Reply]:
    """Without what these R models gave when the files that they read were others."""
    kept = dict(earlier)
    for file in files:
        own = {key: each.opened for key, each in earlier.items() if is_of(key, file)}
        stale = {opened for opened in set(own.values()) if any(changes(opened, file))}
        kept = {key: each for key, each in kept.items() if own.get(key) not in stale}
    return kept
