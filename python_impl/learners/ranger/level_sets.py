"""Random splits of an unordered factor, by ranger's extratrees rule.

Levels count from 1, and level k is bit k - 1 of a set. A split is the set that goes right. With
at most 53 levels it fits in a float, and so is stored as a threshold is.
"""

from numpy import uint64 as u64

from python_impl.arrays import Floats, Ints
from python_impl.learners.ranger import tree_stream
from python_impl.simd.compile import outlined, step

MOST_LEVELS = 53
NONE = u64(0)
ONE = u64(1)


@step
def holds(levels: float, level: float) -> bool:
    return bool((u64(levels) >> u64(level - 1)) & ONE)


@step
def _size(members: u64) -> u64:
    size = NONE
    while members:
        members &= members - ONE
        size += ONE
    return size


@step
def _picked(members: u64, choice: u64) -> u64:
    """Bit j of `choice` says whether to take the j-th member."""
    picked = NONE
    while members:
        picked |= (members & -members) if choice & ONE else NONE
        members &= members - ONE
        choice >>= ONE
    return picked


@outlined
def random_levels(values: Floats, occurring: u64, rows: Ints, stream: Ints) -> float:
    """Some but not all of the node's levels, and any of the others."""
    levels = NONE
    for i in range(len(rows)):
        levels |= ONE << u64(values[rows[i]] - 1)
    # ranger draws a level by its rank among those that occur, and then takes the rank for a level.
    inside = NONE
    for level in range(MOST_LEVELS):
        bit = ONE << u64(level)
        inside |= (ONE << _size(occurring & (bit - ONE))) if levels & bit else NONE
    outside = ((ONE << _size(occurring)) - ONE) & ~inside
    drawn = NONE
    if _size(inside) > ONE:
        choice = tree_stream.large_integer_below(stream, (ONE << _size(inside)) - u64(2))
        drawn = _picked(inside, choice + ONE)
    if _size(outside) > ONE:
        drawn |= _picked(outside, tree_stream.large_integer_below(stream, ONE << _size(outside)))
    return float(drawn)
