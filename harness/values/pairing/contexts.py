"""What is known of each pair before it is compared: its rules, and what its code and name say."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from harness.errors import HarnessError
from harness.values.equality.context import Context
from harness.values.equality.rules import Rule
from harness.values.forms import Array, Flat, Frame, Value, children, is_text
from harness.values.pairing.pairs import Pair, Sides
from harness.values.pairing.places import Place, not_found, place_of, value_at
from harness.values.paths import child_name, reached
from harness.values.request import Request
from harness.values.workspace import Workspace
from python_impl.arrays import Floats

_TAKES_A_P_VALUE = re.compile(
    r"""(\$p\.?val(ue)?|"(p\.value|Pr\(>[^"]*)"\]+"""
    r"|(summary\(.*\$coef\w*|coef\(summary.*)\[.*, 4\])$"
)


class Contexts:
    def __init__(self, sides: Sides, request: Request) -> None:
        self._r = r = sides.r
        tables = [
            _row_numbers(r.variables[name].value, sides.python.variables[other].value)
            for name, other in sides.partners.items()
        ]
        self._request = request
        self._rules = {_way(_ruled_place(text, r), r): each for text, each in request.rules.items()}
        self._base = Context(
            Rule.of_tolerance(request.tolerance),
            request.keys,
            sizes=frozenset(size for each in r.variables.values() for size in _lengths(each.value)),
            row_numbers=list(filter(None, tables)),
        )

    def of(self, pair: Pair, rule: Rule | None = None) -> Context:
        context = replace(
            self._base,
            rule=rule or self._base.rule,
            code=f"{pair.name} {pair.r.code}",
            earlier_code=" ".join(self._r.variables[name].code for name in pair.r.inputs),
            drew=pair.r.drew,
            rules=self._rules,
        )
        place = place_of(pair.name, self._r, "R")
        for name in _way(place, self._r) if place else ():
            context = context.within(name)
        if _TAKES_A_P_VALUE.search(pair.r.code):
            context = context.called("p.value")
        return context.called(pair.python_name).of_likelihood(pair.r.code)

    def rule_of(self, name: str) -> Rule:
        return self._rules.get((name,), self._base.rule)

    def refuse_idle_rules(self) -> None:
        for text, rule in self._request.rules.items():
            if not any(rule is each for each in self._base.used_rules):
                raise HarnessError(
                    f"--rule {text}: that is not compared as a thing of its own. A rule is for a "
                    "paired value, a column of a table, an entry of a list or a part of a model."
                )


def _ruled_place(text: str, r: Workspace) -> Place:
    place = place_of(text, r, "R")
    if place is None or value_at(place, r) is None:
        raise not_found(text, r, "R", "--rule")
    return place


def _way(place: Place, r: Workspace) -> tuple[str, ...]:
    """The names from the variable down to that place."""
    names = [place.root]
    for depth, step in enumerate(place.path):
        parent = reached(r.variables[place.root].value, place.path[:depth])
        names.append((parent and child_name(parent, step)) or str(step.key))
    return tuple(names)


def _lengths(value: Value) -> Iterator[int]:
    if isinstance(value, Array):
        yield from (*value.shape, value.size)
    if isinstance(value, Frame):
        yield value.rows
    else:
        for part in children(value).values():
            yield from _lengths(part)


def _row_numbers(r: Value, python: Value) -> tuple[Floats, Flat] | None:
    if not (isinstance(r, Frame) and isinstance(python, Frame) and r.rows == python.rows):
        return None
    if r.row_labels is not None and is_text(r.row_labels):
        return None
    counted = np.arange(r.rows, dtype=np.float64)
    ours = counted + 1 if r.row_labels is None else r.row_labels
    return ours, counted if python.row_labels is None else python.row_labels
