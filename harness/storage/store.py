"""Finished replies, one file each, so that a run that is repeated does only what is missing."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from harness.errors import HarnessError
from harness.storage.archive import read_archive, write_archive
from harness.study.replies import Reply


@dataclass(frozen=True)
class Store:
    """Nothing is kept without a folder, or for a side without an identity."""

    folder: Path | None = None

    def has(self, identity: str | None, key: str) -> bool:
        path = self._path(identity, key)
        return path is not None and path.exists()

    def get(self, identity: str | None, key: str) -> Reply | None:
        path = self._path(identity, key)
        if path is None or not path.exists():
            return None
        try:
            return read_archive(path)[1].get(key)
        except HarnessError:  # Damaged, so it is computed again.
            return None

    def put(self, identity: str | None, key: str, reply: Reply) -> None:
        if path := self._path(identity, key):
            write_archive(path, {"side": identity}, {key: reply}, compressed=False)

    def _path(self, identity: str | None, key: str) -> Path | None:
        if self.folder is None or identity is None:
            return None
        name = hashlib.sha256(f"{identity}\n{key}".encode()).hexdigest()[:40]
        return self.folder / name[:2] / f"{name[2:]}.zip"
