"""The text of a script, and the names of places in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Part(NamedTuple):
    """A notebook's chunk or cell."""

    label: str
    first: int
    last: int
    offset: int  # A cell counts its own lines, and a chunk those of the file.


@dataclass(frozen=True)
class Listing:
    lines: Sequence[str] = ()
    parts: Sequence[Part] = ()

    def place(self, line: int) -> str:
        for part in self.parts:
            if part.first <= line <= part.last:
                return f"{part.label}, line {line - part.offset}"
        return f"line {line}"
