"""R's outcomes from a recording, and the making of one."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from filelock import FileLock

from harness.cells import Cell, Probe
from harness.errors import HarnessError
from harness.outcomes import Outcome
from harness.storage.archive import read_archive, write_archive
from harness.storage.files import check_writable

# A recording keeps this many of a cell's probabilities: three fits' worth at n = 100.
KEPT_PROBABILITIES = 300


@dataclass(frozen=True)
class RecordedR:
    versions: Mapping[str, str]
    outcomes: Mapping[str, Outcome] = field(repr=False)

    name = "recorded R"
    identity = None
    in_worker = False

    @classmethod
    def read(cls, paths: Sequence[Path]) -> "RecordedR":
        versions: dict[str, str] = {}
        outcomes: dict[str, Outcome] = {}
        for path in paths:
            header, found = read_archive(path)
            if "versions" not in header:
                raise HarnessError(f"{path} is not a recording made by --record.")
            versions |= header["versions"]
            outcomes |= found
        return cls(versions, outcomes)

    def has(self, unit: Cell | Probe) -> bool:
        return unit.key in self.outcomes

    def run(self, units: Sequence[Cell | Probe]) -> list[Outcome]:
        return [self.outcomes[unit.key] for unit in units]


class Recorder:
    """Collects R's outcomes. What the file already holds is kept."""

    def __init__(self, path: Path, versions: Mapping[str, str]) -> None:
        self._path, self._versions = path, dict(versions)
        self._outcomes: dict[str, Outcome] = {}
        check_writable(path.parent)
        self._earlier()

    def add(self, unit: Cell | Probe, outcome: Outcome) -> None:
        kept = max(KEPT_PROBABILITIES, 2 * unit.data.n) if isinstance(unit, Cell) else None
        if kept and outcome.probabilities.size > kept:
            outcome = replace(
                outcome, probabilities=outcome.probabilities[:kept].copy(), abridged=True
            )
        self._outcomes[unit.key] = outcome

    def save(self) -> None:
        lock = self._path.with_name(f".{self._path.name}.lock")
        with FileLock(lock):
            earlier = self._earlier()
            header = {"versions": {**earlier.versions, **self._versions}}
            write_archive(
                self._path, header, {**earlier.outcomes, **self._outcomes}, compressed=True
            )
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
