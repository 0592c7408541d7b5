"""What the probes that fail have in common, and the others lack."""

import itertools
import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betaln

from python_impl.arrays import Flags, Ints

# A trait is named only if so many failures would share it by chance less often than this.
BY_CHANCE = 1e-4
# So many of the failures must have it, and failing must be so many times rarer without it.
LEAST_SHARE = 0.9
CONTRAST = 8
FEWEST_WITHOUT = 8
MOST_RUNS = 8


@dataclass(frozen=True)
class Shared:
    words: str  # "with a binary column", "when n is not 100"
    holds: Flags  # for each probe
    log_chance: float

    def in_words(self, failing: Flags, counted: Flags) -> str:
        """The probes that were not counted are the wide ones."""
        outside = failing & ~self.holds
        only = "almost only" if (outside & counted).any() else "only"
        but = " or on wide data" if (outside & ~counted).any() else ""
        return f"on {int(failing.sum())} of {len(failing)} probes, and {only} {self.words}{but}"


def shared_by(
    failing: Flags, traits: Sequence[Collection[str]], n: Ints, p: Ints, counted: Flags
) -> Shared | None:
    """Among the `counted` probes, the trait that fits the failing ones best, if any does."""
    failing = failing & counted
    if not failing.any():
        return None
    found = []
    for words, holds, choices in _candidates(failing, traits, n, p, counted):
        hits = int((failing & holds).sum())
        with_it = failing[counted & holds]
        without = failing[counted & ~holds]
        if hits < LEAST_SHARE * failing.sum() or len(without) < FEWEST_WITHOUT:
            continue
        if CONTRAST * without.mean() <= with_it.mean():
            sizes = int(counted.sum()), int((holds & counted).sum()), int(failing.sum())
            found.append(Shared(words, holds, _log_chance(hits, *sizes) + choices))
    best = min(found, key=lambda each: each.log_chance, default=None)
    return best if best and best.log_chance < math.log(BY_CHANCE) else None


def _candidates(
    failing: Flags, traits: Sequence[Collection[str]], n: Ints, p: Ints, counted: Flags
) -> Iterator[tuple[str, Flags, float]]:
    """Each with the log of the number of ways in which it could be fitted to the failures."""
    for name in sorted({name for each in traits for name in each}):
        yield f"with {name}", np.array([name in each for each in traits]), 0.0
    for name, values in (("n", n), ("p", p)):
        low = values[failing].min()
        high = values[failing].max()
        cuts = math.log(len(np.unique(values)))
        yield f"when {name} is {low} or more", values >= low, cuts
        yield f"when {name} is {high} or less", values <= high, cuts
        if (counted & ~failing).any():
            usual = np.bincount(values[counted & ~failing]).argmax()
            # Only if failing is the rule at other values, and on both sides of this one.
            if low < usual < high and failing[counted & (values != usual)].mean() > 0.5:
                yield f"when {name} is not {usual}", values != usual, 0.0
    widths = np.unique(p[failing])
    among = np.isin(p, widths)
    if failing[among & counted].mean() > 0.6:
        yield f"when p is {_runs(widths.tolist())}", among, len(np.unique(p[counted])) * math.log(2)


def _log_chance(hits: int, probes: int, having: int, failing: int) -> float:
    """That `hits` or more of the failing probes have a trait, if they were drawn at random."""
    counts = np.arange(hits, min(having, failing) + 1)
    ways = _log_choose(having, counts) + _log_choose(probes - having, failing - counts)
    return float(np.logaddexp.reduce(ways) - _log_choose(probes, failing))


def _log_choose(n: int, k: Ints | int) -> np.ndarray:
    return np.asarray(-math.log(n + 1) - betaln(n - k + 1, k + 1))


def _runs(values: list[int]) -> str:
    """As in "7, 8, 13 to 15"."""
    texts = []
    for _, run in itertools.groupby(enumerate(values), lambda pair: pair[1] - pair[0]):
        own = [value for _, value in run]
        texts += [f"{own[0]} to {own[-1]}"] if len(own) > 2 else [str(value) for value in own]
    more = " or one of some larger values" if len(texts) > MOST_RUNS else ""
    return ", ".join(texts[:MOST_RUNS]) + more
