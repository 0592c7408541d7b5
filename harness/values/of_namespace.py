"""The values among Python's variables."""

import inspect
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from harness.errors import HarnessError
from harness.values.forms import Opaque, Value
from harness.values.names import alike
from harness.values.of_python import is_no_value, value_of
from harness.values.paths import Step, parsed_path


@dataclass(frozen=True)
class Wanted:
    """What R's side may be compared with. A script's other variables can be of any size."""

    names: Collection[str]
    paths: Collection[str]  # from --pair

    def includes(self, name: str) -> bool:
        """This variable of Python's, or a part of it."""
        roots = (re.split(r"[.$\[]", text)[0] for text in self.paths)
        return alike(name) in map(alike, (*self.names, *roots))


def definitions_in(namespace: Mapping[str, Any]) -> list[str]:
    """Any of these could be the port of a function of R's."""
    return [name for name, thing in namespace.items() if not inspect.ismodule(thing)]


def values_among(
    namespace: Mapping[str, Any], wanted: Wanted
) -> tuple[dict[str, Value], dict[str, Value]]:
    """The variables' values, and the values at the ends of the wanted paths."""
    things = {name: thing for name, thing in namespace.items() if not is_no_value(thing)}
    spellings = {alike(name) for name in (*wanted.names, *wanted.paths)}
    values = {
        name: _converted(name, thing)
        if alike(name) in spellings or len(things) == 1
        else Opaque("a value that R has no name for")
        for name, thing in things.items()
    }
    reached = {}
    for text in set(wanted.paths) - set(things):
        root, *steps = parsed_path(text, "Python")
        if root.key in things:
            reached[text] = _converted(text, _followed(things[str(root.key)], steps, text))
    return values, reached


def _converted(name: str, thing: Any) -> Value:
    try:
        return value_of(thing)
    except MemoryError:
        raise HarnessError(f"Python's {name} does not fit in this machine's memory.") from None
    except Exception as error:  # Any class may stand here, with attributes that raise.
        return Opaque(f"a {type(thing).__name__} that cannot be read ({error})")


def _followed(thing: Any, steps: list[Step], text: str) -> Any:
    try:
        for step in steps:
            thing = _inside(thing, step)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise HarnessError(f"Python has no {text}: {type(error).__name__}: {error}") from None
    return thing


def _inside(thing: Any, step: Step) -> Any:
    key = step.key
    if step.is_column and isinstance(key, int):
        return thing.iloc[:, key] if isinstance(thing, pd.DataFrame) else thing[:, key]
    if isinstance(key, int):
        return thing.iloc[key] if isinstance(thing, pd.Series) else thing[key]
    if isinstance(thing, Mapping | pd.DataFrame | pd.Series) and key in thing:
        return thing[key]
    return getattr(thing, key)
