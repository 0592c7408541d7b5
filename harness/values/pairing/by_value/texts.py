"""Texts that the data choose, such as "significant". Their wording is each author's own."""

import re
from collections.abc import Iterator
from dataclasses import replace

from harness.values.forms import NULL, Value, text_of
from harness.values.pairing.pairs import Pair
from harness.values.workspace import Named, Variable, Workspace


def said_by(value: Value) -> str | None:
    """The words of a single text."""
    text = text_of(value)
    return None if text is None else _words(text)


def is_wording(name: str, r: Workspace) -> bool:
    """A single text, and not one into which R has put numbers."""
    said = said_by(r.variables[name].value)
    if said is None or not re.search(r"\b\d+\b", said):
        return said is not None
    return any(said in _words(line) for line in r.listing.lines)


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|[<>=+-]", text.casefold()))


def with_the_same_words(name: str, r: Workspace, python: Workspace, taken: set[str]) -> Pair | None:
    ours = r.variables[name]
    for other, theirs in python.variables.items():
        is_open = other not in taken and (theirs.is_shown or theirs.is_final)
        if is_open and said_by(theirs.value) == said_by(ours.value) is not None:
            taken.add(other)
            return Pair(name, other, ours, replace(theirs, value=ours.value), name, how="value")
    return None


def said_instead(
    r: Workspace, python: Workspace, taken: set[str], open_names: list[str]
) -> Iterator[Pair]:
    """Python shows a text that R's script has too, and that R did not show."""
    unsaid = {_words(each.name): each for each in r.unsaid}
    for other, theirs in python.variables.items():
        said = said_by(theirs.value) or ""
        named = unsaid.get(said) or _under_its_caption(said, theirs, r, open_names)
        if named is None or not theirs.is_shown or other in taken or len(named.name) < 2:
            continue
        near = open_names
        name = min(
            near, key=lambda k: abs((r.variables[k].line or 0) - (named.line or 0)), default=None
        )
        if name:
            open_names.remove(name)
            yield Pair(name, other, r.variables[name], theirs, name, how="neighbours")
        elif named.why.startswith(("cat(", "print(", "writeLines(")):
            ours = Variable(NULL, named.line, named.why, holder="")
            yield Pair(named.why, other, ours, theirs, named.why, how="neighbours")


def _under_its_caption(said: str, theirs: Variable, r: Workspace, names: list[str]) -> Named | None:
    """As in "Best model: small", where R's script knows that word and has shown another."""
    caption = _words(theirs.caption)
    for each in (r.variables[name] for name in names if said and caption):
        if _words(each.caption) == caption and any(said in _words(k) for k in r.listing.lines):
            return Named(said, each.statement, each.line)
    return None
