"""R's replies from a recording."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.errors import HarnessError, listed
from harness.storage.archive import read_archive
from harness.storage.opened_files import changes
from harness.study.cells import Cell
from harness.study.models import STEPPED_GLM, Model
from harness.study.probes.designs import Probe
from harness.study.replies import Reply
from harness.study.user_code import SourceFile

_PARTS_OF_A_CELLS_KEY = (
    "another model or other settings",
    "other data",
    "another validation method or other counts of resamples",
    "other values of p",
    "fewer replicates",
    "another seed",
)


@dataclass(frozen=True)
class RecordedR:
    versions: Mapping[str, str]
    replies: Mapping[str, Reply] = field(repr=False)

    name = "recorded R"
    identity = None
    in_worker = False

    @classmethod
    def read(cls, paths: Sequence[Path]) -> "RecordedR":
        versions: dict[str, str] = {}
        replies: dict[str, Reply] = {}
        for path in paths:
            header, found = read_archive(path)
            if "versions" not in header:
                raise HarnessError(f"{path} is not a recording made by --record.")
            versions |= header["versions"]
            replies |= found
        return cls(versions, replies)

    def has(self, unit: Cell | Probe) -> bool:
        return unit.key in self.replies

    def run(self, units: Sequence[Cell | Probe]) -> list[Reply]:
        return [self.replies[unit.key] for unit in units]

    def serving(self, models: Iterable[Model]) -> "RecordedR":
        """The recording as it serves these models. One whose files have changed is refused."""
        replies = dict(self.replies)
        for file in (model.r_file for model in models if model.r_file):
            replies = self._under_todays_key(file) | replies
            own = [each for key, each in replies.items() if is_of(key, file)]
            found = list(changes({pair for each in own for pair in each.opened}, file))
            if not own and any(file.path.name in dict(each.opened) for each in replies.values()):
                found = [f"{file.path.name} has changed"]
            if found:
                raise HarnessError(
                    f"The R model is not recorded as it is now: {listed(dict.fromkeys(found))} "
                    f"since the recording was made. (Names are from the folder of "
                    f"{file.path.name}.) Record it again, with --r live --record FILE."
                )
        return replace(self, replies=replies)

    def _under_todays_key(self, file: SourceFile) -> dict[str, Reply]:
        """Format 1 keys a model by its text and by that of the files it plainly sources."""
        digests = {file.digest}
        if file.path.is_file():
            digests.add(SourceFile.read(file.path, "r", file.path.parent).digest)
        return {
            key.replace(digest, file.text_digest, 1): reply
            for digest in digests
            for key, reply in self.replies.items()
            if key.startswith(f'[["{digest}"')
        }

    def instead_of(self, cell: Cell) -> str:
        """How the recorded cell that is most like this one differs from it."""
        wanted = json.loads(cell.key)

        def differences(key: list[object]) -> list[str]:
            parts = zip(_PARTS_OF_A_CELLS_KEY, wanted, key, strict=False)
            return [what for what, ours, theirs in parts if ours != theirs]

        keys = (json.loads(key) for key in self.replies)
        cells = (key for key in keys if key[2] != "probe" and key[0] != STEPPED_GLM.key)
        found = sorted(map(differences, cells), key=len)
        return " and ".join(found[0]) if found else "no cells"


def is_of(key: str, file: SourceFile) -> bool:
    """Whether a reply is one of this R model."""
    return key.startswith(f'[["{file.text_digest}"')
