"""What is seen of a script's run, in one form for both languages.

A site is a place in the script, and an event is something that happened at one. Sites are numbered
from 1, and 0 stands for none.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from harness.values.forms import Value
from harness.values.workspace import Variant


class Origin(IntEnum):
    """Where a value comes from. That of an expression is the highest among its parts."""

    CHORE = 0  # such as the time, or a figure
    WRITTEN_OUT = 1
    MERELY_READ = 2
    COMPUTED = 3


@dataclass(frozen=True)
class Site:
    """Its role is one of these:

    - ``step``: a statement or a condition;
    - ``count`` or ``take``: the head of a loop that numbers its passes, or that takes data;
    - ``show`` or ``write``: a value that is printed, or written to a file;
    - ``drop``: the value of the user's own function, where it goes nowhere;
    - ``region``: a loop or a body, whose statements are seen only in its first passes.
    """

    role: str
    line: int
    code: str = ""
    statement: str = ""  # the whole call that shows the value
    scope: int = 0  # the body whose variables it sees first
    region: int = 0  # that it lies in
    choice: int = 0  # the condition that decides whether it runs
    reads: Sequence[str] = ()
    words: Sequence[str] = ()
    origin: int = Origin.WRITTEN_OUT
    variable: str = ""  # if it shows nothing but that
    column: str = ""  # if it assigns only that
    is_outer: bool = False  # It assigns a variable of a scope around it.
    is_step: bool = False  # It adds 1 to a counter.
    view: str = ""
    roundings: Sequence[str] = ()
    texts: Sequence[str] = ()  # among which it chooses
    caption: str = ""
    has_company: bool = False  # The same call shows a value that is no fixed text.
    opens: str | None = None  # the name of the function, for a body with a scope of its own
    parameters: Sequence[str] = ()
    variants: Sequence[Variant] = ()


class Event(NamedTuple):
    """Its kind is one of these:

    - ``begin``: the site reads its variables;
    - ``resume``: the site takes up the value of the last top-level statement;
    - ``give``: the site assigns `name`, or shows a value if that is empty;
    - ``define`` or ``plot``: the same of a function or a formula, or of a figure;
    - ``enter``: a region begins a pass; ``dark``: its further passes are not seen.
    """

    kind: str
    site: int
    name: str = ""
    drew: bool = False
    is_global: bool = False
    is_final: bool = False
    value: Value | None = None  # None if it was past a limit


@dataclass(frozen=True)
class Trace:
    sites: Sequence[Site]
    events: Sequence[Event]

    def site(self, number: int) -> Site:
        return self.sites[number - 1]
