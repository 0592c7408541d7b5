"""What becomes of each of R's values: it is paired, left out, or left over."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.errors import HarnessError
from harness.values.forms import Entries, Fitted, Frame
from harness.values.pairing.pairs import Pair, Sides, given_pair, parts_apart, whole_pair
from harness.values.pairing.partners import partners_of, why_without_partner
from harness.values.pairing.places import not_found
from harness.values.pairing.printed import only_printed
from harness.values.pairing.selection import selection_of
from harness.values.pairing.unchecked import borrowed_files, shared_names, unchecked
from harness.values.paths import child_name, is_part, part_text, reached, without
from harness.values.request import Request
from harness.values.workspace import CALL_OF_R, Workspace


@dataclass
class Pairing:
    pairs: list[Pair] = field(default_factory=list)  # in R's order
    unpaired: dict[str, str] = field(default_factory=dict)  # why, by R's name
    left_out: list[str] = field(default_factory=list)  # by the user
    remedies: dict[str, str] = field(default_factory=dict)  # the option, where it is not --ignore


def pairing(r: Workspace, python: Workspace, request: Request) -> Pairing:
    selection = selection_of(request, r, python)
    sides = Sides(r, python, selection, partners_of(r, python, selection))
    _check_only(sides)
    found = Pairing()
    for name in r.value_names:
        _add_variable(found, name, sides)
    printed = only_printed(sides, list(found.unpaired), shared_names(r, request.shared))
    for name, variable, why in [*((code, "", why) for code, why in printed), *unchecked(sides)]:
        is_ignored = name in request.ignore or variable in request.ignore
        # Where Python starts R, the values that were asked for are in doubt too.
        is_omitted = name != CALL_OF_R and (request.only or selection.leaves_out(variable))
        if not (is_ignored or is_omitted):
            found.unpaired.setdefault(name, why)
        elif name not in found.left_out:
            found.left_out.append(name)
    for name, why, option in borrowed_files(python, request.shared):
        found.unpaired[name] = why
        found.remedies[name] = option
    found.left_out += _ignored_parts(sides)
    return found


def _add_variable(found: Pairing, name: str, sides: Sides) -> None:
    given = sides.selection.given_in(name)
    parts = parts_apart(name, sides)
    found.pairs += [given_pair(each, sides) for each in parts]
    if sides.selection.leaves_out(name):
        if not parts:
            found.left_out.append(name)
        return
    in_pythons_objects = [each for each in given if not each.r.path and each.python.path]
    found.pairs += [given_pair(each, sides) for each in in_pythons_objects]
    if name in sides.partners:
        if pair := whole_pair(name, sides):
            found.pairs.append(pair)
    elif not given:
        found.unpaired[name] = why_without_partner(name, sides.r, sides.python, sides.partners)
    elif not in_pythons_objects:
        for part in _other_parts(name, sides):
            found.unpaired[name + part] = f"--pair reaches only other parts of {name}."


def _other_parts(name: str, sides: Sides) -> list[str]:
    """Of a model, the user picks the part that matters. The rest of a list is results too."""
    value = sides.selection.selected(name, sides.r.variables[name].value)
    match without(value, [each.r.path for each in parts_apart(name, sides)]):
        case Fitted():
            return []
        case Frame(columns):
            return [part_text(each) for each in columns]
        case Entries(entries, is_named):
            return [part_text(each, is_position=not is_named) for each in entries]
    return [""]


def _ignored_parts(sides: Sides) -> Iterator[str]:
    """A part to leave out must be one that a side has and that would be compared."""
    for text, place in sides.selection.ignored.items():
        if not place.path:
            continue
        wholes = [sides.r.variables[place.root].value]
        if place.root in sides.partners:
            wholes.append(sides.python.variables[sides.partners[place.root]].value)
        if all(reached(whole, place.path) is None for whole in wholes):
            raise not_found(text, sides.r, "R", "--ignore")
        if not any(is_part(whole, place.path) for whole in wholes) and not sides.selection.reaches(
            place
        ):
            raise HarnessError(
                f"--ignore {text}: only a column of a table, an entry of a list or a compared part "
                "of a model can be left out."
            )
        yield text


def _check_only(sides: Sides) -> None:
    """An element, or a field that is no part of a model, has no partner by its name."""
    given = [each.r for each in sides.selection.given]
    for text, place in sides.selection.only.items():
        whole = sides.r.variables[place.root].value
        if place.path and place not in given and child_name(whole, place.path[0]) is None:
            raise HarnessError(f"--only {text}: say with --pair what that is in Python.")
