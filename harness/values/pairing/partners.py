"""Which of Python's variables stands for which of R's."""

import difflib
import shlex

from harness.values.names import alike, paired_names
from harness.values.pairing.selection import Selection
from harness.values.workspace import Workspace


def partners_of(r: Workspace, python: Workspace, selection: Selection) -> dict[str, str]:
    """Python's names by R's: as the user gave them, by spelling, or as each side's only one."""
    wholes = [each for each in selection.given if not each.r.path]
    taken = {each.r.root for each in wholes}
    names = [name for name in r.value_names if name not in taken and r.variables[name].is_final]
    partners = {each.r.root: each.python.root for each in wholes if not each.python.path}
    partners |= paired_names(names, (k for k, each in python.variables.items() if each.is_final))
    kept = [name for name in names if not selection.leaves_out(name)]
    is_saved = any(side.is_nameless or side.source == "file" for side in (r, python))
    is_free = not partners and all(each.python.path for each in selection.given)
    if is_saved and is_free and len(kept) == len(python.variables) == 1:
        partners[kept[0]] = next(iter(python.variables))
    return partners


def why_without_partner(
    name: str, r: Workspace, python: Workspace, partners: dict[str, str]
) -> str:
    sentence = "Python has no value of this name."
    free = [each for each in python.variables if each not in partners.values()]
    is_last_pair = len(free) == len(set(r.value_names) - set(partners)) == 1
    if meant := free[0] if is_last_pair else _spelt_alike(name, free):
        return f"{sentence} If it is {meant}, add {shlex.join(['--pair', f'{name}={meant}'])}"
    return sentence


def _spelt_alike(name: str, free: list[str]) -> str | None:
    by_spelling = {alike(each): each for each in free}
    close = difflib.get_close_matches(alike(name), by_spelling, 1)
    return by_spelling[close[0]] if close else None
