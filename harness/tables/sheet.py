"""A table as it was read: named columns, not yet checked or coded."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from unicodedata import normalize

import numpy as np
import pandas as pd

from harness.errors import HarnessError, listed, unknown


@dataclass
class Sheet:
    names: list[str]
    columns: list[pd.Series]
    places: Sequence[int]  # where the user will find each row
    place_word: str  # line or row
    notes: list[str] = field(default_factory=list)
    separator: str = ""  # of a text file
    typed: bool = False  # Its file says which columns are texts, and which values are missing.
    row_names: Sequence[object] = ()

    def rows_in_words(self) -> list[str]:
        """Each row as the user would look for it."""
        places = [f"{self.place_word} {place}" for place in self.places]
        names = [str(name) for name in self.row_names]
        if not names or names == [str(place) for place in self.places]:
            return places
        return [f"{place} (named {name!r})" for place, name in zip(places, names, strict=True)]

    def where(self, flags: np.ndarray) -> str:
        """The flagged rows, as the user would count them."""
        found = [self.places[row] for row in np.flatnonzero(flags).tolist()]
        return f"{self.place_word}{'s' * (len(found) > 1)} {listed(found)}"

    def find(self, name: str) -> int:
        """The one column of that name."""
        found = matching(name, self.names)
        if not found:
            raise unknown("column", name, [each for each in self.names if each])
        if len(found) > 1:
            raise HarnessError(f"{len(found)} columns are named {name!r}; rename all but one.")
        return found[0]


def matching(wanted: str, names: Sequence[str]) -> list[int]:
    """The names that equal the wanted one or, if none does, equal it but for letter case."""
    wanted = normalize("NFC", wanted.strip())
    exact = [number for number, name in enumerate(names) if name == wanted]
    folded = wanted.casefold()
    return exact or [number for number, name in enumerate(names) if name.casefold() == folded]
