"""What speaks against an equal that Python does not show or keep as a value of its own."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from harness.values.forms import Array, Fitted, Kind
from harness.values.pairing.by_value.holding import Holding, against
from harness.values.pairing.by_value.lining_up import digits_in
from harness.values.pairing.by_value.matches import Match
from harness.values.pairing.by_value.neighbours import Neighbours
from harness.values.pairing.by_value.vocabulary import P_VALUE, meaning, title_of
from harness.values.workspace import Fate


class Rival(NamedTuple):
    """Another value that Python may mean instead."""

    match: Match
    is_plain: bool  # Python has made it of the equal one, and of nothing else.


def rival_of(match: Match, neighbours: Neighbours, free: list[str]) -> Rival | None:
    if _is_beyond_doubt(match, neighbours):
        return None
    search = neighbours.search
    python = search.python.variables
    theirs = python[match.partner]
    descendants = search.shelf.descendants(match.partner)
    later = [k for k in descendants if python[k].holder == theirs.holder != ""]
    later = [each for each in later if each not in search.takers]
    gap = neighbours.gap(match.name)
    for other in dict.fromkeys([*later, *free]):
        is_near = other in descendants or (neighbours.is_in(gap, other) and match.how != "name")
        is_kept = search.shelf.is_end(other) and match.how != "name"
        if not (is_near and (other in later or python[other].is_shown or is_kept)):
            continue
        found = _instead(match, other, descendants, neighbours)
        if found is None or found.is_equal or _is_rounded_for_show(found, neighbours):
            continue
        signs = neighbours.signs(found)
        if other in descendants and not theirs.is_shown:
            sources = {each for each in python[other].inputs if python[each].is_evidence}
            is_plain = other in later or sources <= {match.partner, *descendants}
            return Rival(found, is_plain and (signs > 0 or not isinstance(theirs.value, Fitted)))
        if other in descendants and signs > 0:
            return Rival(found, False)
        is_worded = neighbours.shared_words(found) >= neighbours.shared_words(match)
        if signs >= 1.5 and (is_worded or not theirs.is_shown) and not neighbours.is_echo(other):
            return Rival(found, False)
    return None


def _is_beyond_doubt(match: Match, neighbours: Neighbours) -> bool:
    ours = neighbours.r.variables[match.name]
    theirs = neighbours.python.variables[match.partner]
    if match.how == "name":
        return theirs.is_shown or not ours.is_shown
    is_part = isinstance(ours.value, Array) and (
        ours.value.size == 1 or isinstance(theirs.value, Fitted)
    )
    takers = neighbours.search.takers.get(match.partner, {})
    is_part |= any(k != match.name and neighbours.search.shares(match, k) for k in takers.values())
    is_given = not ours.is_evidence and ours.fate is not Fate.WRITTEN
    return is_given or (theirs.is_shown and not is_part)


def _instead(
    match: Match, other: str, descendants: list[str], neighbours: Neighbours
) -> Match | None:
    matcher = neighbours.matcher
    python = neighbours.python.variables
    if matcher.is_test(match.name):
        is_again = match.name not in neighbours.search.takers[match.partner].values()
        found = neighbours.like(match.name, other) if is_again else None
        return found or _for_a_test(match, other, descendants, neighbours)
    if isinstance(neighbours.r.variables[match.name].value, Fitted):
        apart = set(descendants) - {other, *matcher.shelf.descendants(other)}
        is_put_to_use = any(python[each].is_shown for each in apart)
        if is_put_to_use or not (matcher.are_models(match.name, other) and python[other].is_shown):
            return None
    found = neighbours.like(match.name, other)
    return None if found and found.holding and found.holding.lacking else found


def _for_a_test(
    match: Match, other: str, descendants: list[str], neighbours: Neighbours
) -> Match | None:
    """Python shows something like a p-value that it made of the test, and not the test's own."""
    shelf = neighbours.search.shelf
    python = neighbours.python.variables
    lined = match.holding.lined if match.holding else []
    tails = next((each for each in lined if meaning(each.ours.name) == P_VALUE), None)
    value = python[other].value
    is_number = isinstance(value, Array) and value.size == 1 and value.kind is Kind.NUMBER
    if not (tails and other in descendants and is_number) or python[match.partner].is_shown:
        return None
    shown = [k.numbers for each in descendants if python[each].is_shown for k in shelf.pieces(each)]
    numbers = np.concatenate([np.empty(0), *(each for each in shown if each is not None)])
    is_called_so = P_VALUE in title_of(python[other]) | set(map(meaning, python[other].words))
    if np.isin(tails.python.readings[Kind.NUMBER], numbers).all() or not is_called_so:
        return None
    piece = shelf.pieces(other)[0]
    found = against(tails.ours, piece, neighbours.matcher.comparer.terms(match.name, other))
    if found is None or piece.array.is_logical:
        return None
    return replace(match, partner=other, is_equal=found.is_equal, holding=Holding(other, [found]))


def _is_rounded_for_show(match: Match, neighbours: Neighbours) -> bool:
    """A file must get the numbers in full."""
    python = neighbours.python.variables
    theirs = python[match.partner]
    roundings = [
        k for each in (theirs, *map(python.get, theirs.inputs)) if each for k in each.roundings
    ]
    if theirs.fate is not Fate.SHOWN or not roundings or match.holding is None:
        return False
    unit = 10.0 ** -min(count for _, count in roundings)
    for each in (k for k in match.holding.lined if not k.is_equal):
        are_numbers = Kind.NUMBER in each.r.readings and Kind.NUMBER in each.python.readings
        if each.r.size != each.python.size or not are_numbers:
            return False
        apart = np.abs(each.r.readings[Kind.NUMBER] - each.python.readings[Kind.NUMBER])
        if (apart > unit * 0.5001).any() or (unit >= 0.1 and digits_in(each.python) < 3):
            return False
    return True
