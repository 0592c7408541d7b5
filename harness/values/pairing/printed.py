"""The results that R printed or wrote, and that no compared variable stands for."""

from collections.abc import Collection, Iterator

from harness.values.forms import Fitted, Value, children
from harness.values.names import alike
from harness.values.pairing.pairs import Sides
from harness.values.pairing.places import Place, place_of
from harness.values.paths import Path, child_name
from harness.values.workspace import Printed, Shown


def only_printed(
    sides: Sides, unpaired: Collection[str], shared: Collection[str]
) -> Iterator[tuple[str, str]]:
    """The code of each, and why. What goes to the `shared` files is an input, and no result."""
    for printed in sides.r.printed:
        if printed.is_write and printed.files and all(each in shared for each in printed.files):
            continue
        places = [
            place
            for place in filter(None, (place_of(text, sides.r, "R") for text in printed.shows))
            if not (sides.selection.leaves_out(place.root) or place.root in unpaired)
        ]
        if not printed.is_kept or any(_is_uncompared(place, sides) for place in places):
            why = f"R only prints or writes this, at line {printed.line}. Keep it in a variable."
            yield printed.code, why
            continue
        for reason in filter(None, (_shown_otherwise(printed, each, sides) for each in places)):
            yield printed.code, reason


def _is_uncompared(place: Place, sides: Sides) -> bool:
    value = sides.r.variables[place.root].value
    return not sides.selection.reaches(place) and _is_further_field(value, place.path)


def _is_further_field(value: Value, path: Path) -> bool:
    """Not every field of a fitted model is among the parts that are compared."""
    for step in path:
        name = child_name(value, step)
        if name is None:
            return isinstance(value, Fitted)
        value = children(value)[name]
    return False


def _shown_otherwise(printed: Printed, place: Place, sides: Sides) -> str | None:
    """An equal variable does not stand for what R shows if Python shows something else for it."""
    variable = sides.r.variables[place.root]
    names = {each.python.root for each in sides.selection.given_in(place.root)}
    names |= {sides.partners[place.root]} if place.root in sides.partners else set()
    is_model = isinstance(variable.value, Fitted)
    if not names or is_model or not (variable.is_evidence or printed.is_write or place.path):
        return None
    outputs = [each for each in sides.python.outputs if each.is_write == printed.is_write]
    of_it = [(each, shown) for each in outputs for shown in each.shows if shown.name in names]
    if any(_is_same(shown, place, printed) for _, shown in of_it):
        return None
    others = [each for each, _ in of_it] or (outputs if printed.is_write else [])
    if not others:
        return None
    verb = "writes" if printed.is_write else "prints"
    theirs = f", at line {others[0].line}: {others[0].code}" if others[0].line else ""
    return (
        f"R {verb} {place.root} at line {printed.line}, and Python {verb} something else{theirs}. "
        "Keep what is shown in a variable on both sides."
    )


def _is_same(shown: Shown, place: Place, printed: Printed) -> bool:
    if shown.key is None or not shown.is_plain:
        return shown.is_plain
    if not place.path:
        return not printed.is_write
    key = place.path[0].key
    return type(key) is not type(shown.key) or alike(str(key)) == alike(str(shown.key))
