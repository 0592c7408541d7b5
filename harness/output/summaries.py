"""What the summaries of all commands have in common. A summary is what ``--json`` prints."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any, TypedDict, TypeVar, cast

from harness.installation import python_versions

FORMAT = 2  # A new one needs a step in commands/old_summaries.py.
_UNDECODED = re.compile("[\udc80-\udcff]+")


class Stamp(TypedDict):
    """What is needed to cite a run, and to repeat it."""

    format: int
    kind: str
    seed: int | None  # None for a command that draws no random numbers
    versions: dict[str, str]
    command: str


class Summary(Stamp):
    statement: str


AnySummary = TypeVar("AnySummary", bound=Summary)


def stamp(kind: str, seed: int | None, command: str) -> Stamp:
    return Stamp(format=FORMAT, kind=kind, seed=seed, versions=python_versions(), command=command)


def strict(summary: AnySummary) -> AnySummary:
    """In values that strict JSON can hold. A number that is not finite becomes None."""
    return cast(AnySummary, _plain(summary))


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {
            _plain(key) if isinstance(key, str) else key: _plain(each)
            for key, each in value.items()
        }
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return readable(value) if isinstance(value, str) else value


def readable(text: str) -> str:
    """A file's name comes with its bytes undecoded where the locale does not fit it."""
    return _UNDECODED.sub(
        lambda found: found[0].encode(errors="surrogateescape").decode(errors="replace"), text
    )


def as_json(summary: Summary) -> str:
    return json.dumps(summary, indent=1, allow_nan=False) + "\n"


def r_in_words(source: str, versions: Mapping[str, str]) -> str:
    packages = [
        f"{name} {version}" for name, version in versions.items() if name not in ("R", "platform")
    ]
    return f"{source} R {versions['R']}" + (f" with {', '.join(packages)}" if packages else "")
