"""The .Rprofile and .Renviron that Rscript reads as it starts, on which a recording depends."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from harness.scripts.written_files import quoted_paths
from harness.storage.opened_files import file_digest

_VARIABLES = {".Rprofile": "R_PROFILE_USER", ".Renviron": "R_ENVIRON_USER"}


def this_home() -> str:
    """Tells whether it is the same home folder, without telling whose."""
    return hashlib.sha256(os.fsencode(Path.home())).hexdigest()[:16]


def startup_files(folder: Path) -> dict[str, str]:
    """Their digests, and those of the files that a profile names. ~ and $ mark a user's own."""
    digests = {}
    for name, variable in _VARIABLES.items():
        places = {name: folder / name, f"~/{name}": Path.home() / name}
        if given := os.environ.get(variable):
            places = {f"${variable}": folder / os.path.expanduser(given)}
        if label := next((k for k, place in places.items() if place.is_file()), None):
            digests[label] = file_digest(places[label])
            for path in _named_in(places[label], folder, set()) if name == ".Rprofile" else ():
                digests[f"{label}'s {path.name}"] = file_digest(path)
    return digests


def _named_in(code: Path, folder: Path, met: set[str]) -> Iterator[Path]:
    for path in quoted_paths(code.read_text("utf-8", "replace"), str(folder)):
        if path not in met and os.path.isfile(path) and not path.endswith((".Rhistory", ".log")):
            met.add(path)
            yield Path(path)
            if path.lower().endswith((".r", ".rprofile")):
                yield from _named_in(Path(path), folder, met)


def startup_changes(then: Mapping[str, str], home: str, folder: Path) -> Iterator[str]:
    """Under another home folder, the user's own files cannot be checked."""
    now = startup_files(folder)
    for label in sorted({*then, *now}):
        if then.get(label) == now.get(label) or (label[0] in "~$" and home != this_home()):
            continue
        if label in then:
            yield f"{label} has changed" if label in now else f"{label} is missing"
        else:
            yield f"{label} is new"
