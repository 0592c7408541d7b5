"""Which row of Python's table stands for which of R's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from harness.errors import HarnessError, listed
from harness.values.equality.elements import Elements
from harness.values.forms import counted
from python_impl.arrays import Ints


@dataclass(frozen=True)
class RowPairs:
    r: Ints | None  # None is every row, in turn.
    python: Ints | None
    lost: str = ""  # in words


def by_position(r_rows: int, python_rows: int) -> RowPairs:
    if r_rows == python_rows:
        return RowPairs(None, None)
    shared = np.arange(min(r_rows, python_rows))
    return RowPairs(shared, shared, f"R has {counted(r_rows, 'row')}, and Python {python_rows:,}.")


def by_key(keys: Sequence[Elements], names: Sequence[str]) -> RowPairs:
    """A key that one side repeats is a difference. One that both repeat leaves the pairs open."""
    ours, theirs, count = _codes(keys)
    in_r = np.bincount(ours, minlength=count)
    in_python = np.bincount(theirs, minlength=count)
    if (repeated := (in_r > 1) & (in_python > 1)).any():
        row = int(np.argmax(repeated[ours]))
        raise HarnessError(
            f"--key {','.join(names)} does not tell the rows apart: {key_text(keys, row)} comes "
            f"{in_r[ours[row]]} times. Add a column to the key, as in --key patient,visit."
        )
    partner = np.full(count, -1)
    partner[theirs[::-1]] = np.arange(len(theirs))[::-1]
    if np.array_equal(in_r, in_python):
        return RowPairs(None, None if np.array_equal(ours, theirs) else partner[ours])
    sentences = []
    for side, other, own, codes, counts, other_counts in (
        ("R", "Python", "r", ours, in_r, in_python),
        ("Python", "R", "python", theirs, in_python, in_r),
    ):
        lone = np.flatnonzero(other_counts[codes] == 0)
        again = np.flatnonzero((counts[codes] > 1) & (other_counts[codes] == 1))
        if len(lone):
            rows = _listed(keys, lone, own)
            sentences.append(f"{other} lacks {counted(len(lone), 'row')} of {side}'s: {rows}.")
        if len(again):
            firsts = again[np.unique(codes[again], return_index=True)[1]]
            sentences.append(f"Only {side} has more than one row for {_listed(keys, firsts, own)}.")
    shared = np.flatnonzero(partner[ours] >= 0)
    return RowPairs(shared, partner[ours[shared]], " ".join(sentences))


def _codes(keys: Sequence[Elements]) -> tuple[Ints, Ints, int]:
    """A number for each row's key, on both sides; and how many there are."""
    rows = len(keys[0].r)
    codes = np.zeros(rows + len(keys[0].python), np.int64)
    count = 1
    for number, key in enumerate(keys):
        own, distinct = pd.factorize(np.append(key.r, key.python), use_na_sentinel=False)
        if number:
            own, distinct = pd.factorize(codes * len(distinct) + own)
        codes = own
        count = len(distinct)
    return codes[:rows], codes[rows:], count


def key_text(keys: Sequence[Elements], row: int, side: str = "r") -> str:
    return "/".join(key.text(getattr(key, side)[row]) for key in keys)


def _listed(keys: Sequence[Elements], rows: Ints, side: str) -> str:
    shown = listed(key_text(keys, int(row), side) for row in rows[:5])
    return f"{shown} and {len(rows) - 5:,} more" if len(rows) > 5 else shown
