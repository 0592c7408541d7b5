"""Two results that are each equal to one of Python's, but perhaps the wrong way round."""

from collections.abc import Iterator
from dataclasses import replace

from harness.values.pairing.by_value.matches import Match
from harness.values.pairing.by_value.neighbours import Neighbours
from harness.values.pairing.by_value.vocabulary import title_of, words_in, words_of

_REACH = 8  # results


def crossings(neighbours: Neighbours) -> Iterator[tuple[Match, Match | None, str]]:
    """Each match, with the one that its caption asks for, or else the result that it crosses."""
    search = neighbours.search
    matches = [
        each
        for each in search.matches.values()
        if each.is_equal and each.how != "name" and search.is_of_its_own(each)
    ]
    matches.sort(key=lambda each: search.r.variables[each.name].turn)
    for number, first in enumerate(matches):
        for second in matches[number + 1 : number + 1 + _REACH]:
            if first.partner != second.partner:
                yield from _crossing(first, second, neighbours)


def _crossing(
    first: Match, second: Match, neighbours: Neighbours
) -> Iterator[tuple[Match, Match | None, str]]:
    r, python = neighbours.r.variables, neighbours.python.variables
    is_crossed = python[first.partner].turn > python[second.partner].turn
    by_titles = _support(
        *(title_of(r[k.name]) for k in (first, second)),
        *(title_of(python[k.partner]) for k in (first, second)),
    )
    if by_titles >= 0 and not is_crossed:
        return
    swapped = neighbours.like(first.name, second.partner)
    if swapped is None or swapped.is_equal or not neighbours.like(second.name, first.partner):
        return
    by_words = _support(
        *(_with_labels(k, words_of(r[k.name]), 0) for k in (first, second)),
        *(_with_labels(k, words_of(python[k.partner]), 1) for k in (first, second)),
    )
    if by_titles <= -2:
        yield first, replace(swapped, how="caption"), second.name
    elif is_crossed and by_titles <= 0 and by_words <= 0:
        yield first, None, second.name


def _with_labels(match: Match, words: set[str], side: int) -> set[str]:
    pieces = [(k.ours, k.theirs)[side] for k in (match.holding.lined if match.holding else ())]
    labels = [name for each in pieces[:10] for name in (*each.names, *(each.labels or ())[:10])]
    return words.union(*map(words_in, labels))


def _support(first: set[str], second: set[str], of_first: set[str], of_second: set[str]) -> int:
    """From 2, where the words that set each apart say that they pair so, down to -2."""
    ours = (first - second, second - first)
    theirs = (of_first - of_second, of_second - of_first)
    straight = bool(ours[0] & theirs[0]) + bool(ours[1] & theirs[1])
    return straight - bool(ours[0] & theirs[1]) - bool(ours[1] & theirs[0])
