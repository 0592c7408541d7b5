"""Sequential minimal optimisation (Fan, Chen and Lin, 2005), taking the steps that kernlab takes.

A row's weight has the sign of its class, and is at most the cost in size. Its residual is that sign
minus the weighted sum of its kernels. Each step moves weight from a row with a low residual to one
with a high residual, until no such pair is `tolerance` apart. That is well short of the optimum,
so the answer depends on which of two tied rows is taken: always the later one.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from python_impl.arrays import Floats, Ints
from python_impl.learners.svm.arithmetic import products
from python_impl.simd.compile import kernel, outlined, step

Singles = NDArray[np.float32]

FLAT_CURVATURE = 1e-12  # stands in for that of two equal rows
LONGEST_INTERVAL = 1000  # steps between two searches for rows to set aside


class Lines(NamedTuple):
    """Lines of the kernel (n, n), computed when needed. kernlab rounds them to singles."""

    x: Floats  # (n, p)
    columns: Floats  # x transposed
    squares: Floats  # (n,): each row's product with itself
    radial: bool
    gamma: float
    kept: Singles  # (slots, n)
    owners: Ints  # (slots,): the row whose line each slot holds
    slots: Ints  # (n,): the slot of each row's line, or -1
    scratch: Floats  # (n,)


class _State(NamedTuple):
    """All but `order` are (n,), by row."""

    order: Ints  # the rows to fit; those still in play come first
    signs: Floats
    least: Floats
    most: Floats
    weights: Floats
    residuals: Floats  # up to date only for the rows in play
    from_capped: Floats  # the part of the weighted sum that comes from rows at the full cost


def no_lines(x: Floats, radial: bool, gamma: float, slots: int) -> Lines:
    """With room for `slots` lines, two or more."""
    n = len(x)
    squares = np.cumsum(x * x, axis=1)[:, -1].copy()
    kept = np.empty((slots, n), np.float32)
    nobody = np.full(slots, -1)
    columns = np.ascontiguousarray(x.T)
    return Lines(x, columns, squares, radial, gamma, kept, nobody, np.full(n, -1), np.empty(n))


@outlined
def _compute_line(lines: Lines, row: int, spared: int) -> None:
    slot = row % len(lines.owners)
    if lines.owners[slot] == spared:
        slot = (slot + 1) % len(lines.owners)
    if lines.owners[slot] >= 0:
        lines.slots[lines.owners[slot]] = -1
    lines.owners[slot] = row
    lines.slots[row] = slot
    products(lines.x[row], lines.columns, lines.scratch)
    for other in range(len(lines.scratch)):
        value = lines.scratch[other]
        if lines.radial:
            value = math.exp(-lines.gamma * (lines.squares[row] + lines.squares[other] - 2 * value))
        lines.kept[slot, other] = value


@step
def _slot(lines: Lines, row: int, spared: int) -> int:
    """Of a row's kernels with all rows. The line of the `spared` row stays where it is."""
    if lines.slots[row] < 0:
        _compute_line(lines, row, spared)
    return int(lines.slots[row])


@step
def _curvature(lines: Lines, one: int, other: int, between: float) -> float:
    own = 2.0 if lines.radial else lines.squares[one] + lines.squares[other]
    curvature = own - 2.0 * between
    return curvature if curvature > 0 else FLAT_CURVATURE


@outlined
def _extremes(state: _State, active: int) -> tuple[int, float, float]:
    """The row that can gain with the highest residual, that residual, and the lowest of a giver."""
    taker = -1
    highest = -math.inf
    lowest = math.inf
    for row in state.order[:active]:
        residual = state.residuals[row]
        if residual >= highest and state.weights[row] < state.most[row]:
            taker = row
            highest = residual
        if residual < lowest and state.weights[row] > state.least[row]:
            lowest = residual
    return taker, highest, lowest


@step
def _best_giver(lines: Lines, state: _State, active: int, taker: int) -> int:
    line = lines.kept[_slot(lines, taker, taker)]
    giver = -1
    best = -math.inf
    for row in state.order[:active]:
        gap = state.residuals[taker] - state.residuals[row]
        if gap > 0 and state.weights[row] > state.least[row]:
            gain = gap * gap / _curvature(lines, taker, row, line[row])
            if gain >= best:
                giver = row
                best = gain
    return giver


@step
def _new_weights(state: _State, taker: int, giver: int, amount: float) -> tuple[float, float]:
    """After moving `amount`, or as much of it as the two rows' limits allow."""
    total = state.weights[taker] + state.weights[giver]
    taken = state.weights[taker] + amount
    left = state.weights[giver] - amount
    most = state.most[taker]
    least = state.least[giver]
    # If both would reach their limits at once, the class decides which one kernlab checks.
    if total > most + least or (total == most + least and state.signs[taker] < 0):
        return (most, total - most) if taken > most else (taken, left)
    return (total - least, least) if left < least else (taken, left)


@step
def _set_weight(state: _State, row: int, weight: float, line: Singles) -> None:
    cap = state.least[row] + state.most[row]
    was_capped = abs(state.weights[row]) >= abs(cap)
    state.weights[row] = weight
    if was_capped != (abs(weight) >= abs(cap)):
        change = -cap if was_capped else cap
        for other in range(len(line)):
            state.from_capped[other] += change * line[other]


@step
def _move(lines: Lines, state: _State, active: int, taker: int) -> None:
    giver = _best_giver(lines, state, active, taker)
    of_taker = lines.kept[_slot(lines, taker, taker)]
    of_giver = lines.kept[_slot(lines, giver, taker)]
    gap = state.residuals[taker] - state.residuals[giver]
    amount = gap / _curvature(lines, taker, giver, of_taker[giver])
    taken, left = _new_weights(state, taker, giver, amount)
    rise = taken - state.weights[taker]
    fall = left - state.weights[giver]
    for row in state.order[:active]:
        state.residuals[row] -= of_taker[row] * rise + of_giver[row] * fall
    _set_weight(state, taker, taken, of_taker)
    _set_weight(state, giver, left, of_giver)


@step
def _is_free(state: _State, row: int) -> bool:
    return state.least[row] < state.weights[row] < state.most[row]  # type: ignore[no-any-return]


@outlined
def _bring_all_back(lines: Lines, state: _State, active: int) -> int:
    """Update the residuals of the rows that were set aside. Gives the number now in play."""
    aside = state.order[active:]
    for row in aside:
        state.residuals[row] = state.signs[row] - state.from_capped[row]
    for free in state.order[:active]:
        if len(aside) and _is_free(state, free):
            line = lines.kept[_slot(lines, free, free)]
            for row in aside:
                state.residuals[row] -= state.weights[free] * line[row]
    return len(state.order)


@step
def _is_settled(state: _State, row: int, highest: float, lowest: float) -> bool:
    if state.weights[row] >= state.most[row]:
        return bool(state.residuals[row] > highest)
    return bool(state.weights[row] <= state.least[row] and state.residuals[row] < lowest)


@step
def _set_aside(state: _State, active: int, highest: float, lowest: float) -> int:
    """Swap each settled row with the last unsettled one. Gives the number still in play."""
    order = state.order
    place = 0
    while place < active:
        if not _is_settled(state, order[place], highest, lowest):
            place += 1
            continue
        active -= 1
        if not _is_settled(state, order[active], highest, lowest):
            order[place], order[active] = order[active], order[place]
    return active


@step
def _offset(state: _State) -> float:
    """The mean residual of the free rows or, without any, the middle of what the others allow."""
    total = 0.0
    count = 0
    for row in state.order:
        if _is_free(state, row):
            total += state.residuals[row]
            count += 1
    _, highest, lowest = _extremes(state, len(state.order))
    return total / count if count else (highest + lowest) / 2


def solve(
    lines: Lines, rows: Ints, signs: Floats, cost: float, tolerance: float, most_steps: int
) -> tuple[Floats, float, bool]:
    """Fit to `rows`. Gives weights (n,), the decision values' offset, and whether it converged."""
    least = np.minimum(signs * cost, 0)
    most = np.maximum(signs * cost, 0)
    n = len(signs)
    state = _State(rows.copy(), signs, least, most, np.zeros(n), signs.copy(), np.zeros(n))
    return state.weights, *_optimise(lines, state, tolerance, most_steps)


@kernel
def _optimise(lines: Lines, state: _State, tolerance: float, most_steps: int) -> tuple[float, bool]:
    active = len(state.order)
    interval = min(active, LONGEST_INTERVAL)
    next_shrinking = interval
    was_near = False
    for steps in range(most_steps):
        if steps == next_shrinking:
            next_shrinking += interval
            _, highest, lowest = _extremes(state, active)
            if not was_near and highest - lowest <= 10 * tolerance:
                was_near = True
                active = _bring_all_back(lines, state, active)
            active = _set_aside(state, active, highest, lowest)
        taker, highest, lowest = _extremes(state, active)
        if highest - lowest < tolerance:
            active = _bring_all_back(lines, state, active)
            taker, highest, lowest = _extremes(state, active)
            if highest - lowest < tolerance:
                return _offset(state), True
            next_shrinking = steps + 1
        _move(lines, state, active, taker)
    _bring_all_back(lines, state, active)
    return _offset(state), False
