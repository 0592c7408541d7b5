"""The values that R computed from a model that each side fitted by its own iteration.

They cannot be closer than the two fits are. They are told from the text of R's statements.
"""

import re

from harness.values.equality.models import stop_apart
from harness.values.forms import Fitted, Frame
from harness.values.pairing.pairs import Pair
from harness.values.workspace import Variable, Workspace

_FITS = re.compile(r"(?<![\w.])(glm|glm\.fit|glm\.nb|coxph|clogit|survreg)\(")
_NAME = re.compile(r"(?<![\w.$@])[\w.]+")
_COLUMN = re.compile(r"""[\w.]+(?:\$`?|\[\[?(?:, )?")([^`"\s\]]+)[`"\]]* (?:<-|=) """)


def computed_from_fits(pairs: list[Pair], r: Workspace) -> dict[str, str | None]:
    """By R's name: the column that was so computed, or None for the whole value."""
    partners = {pair.name: pair.python.value for pair in pairs}
    found: dict[str, str | None] = {}
    for name, variable in r.variables.items():
        partner = partners.get(name)
        if isinstance(variable.value, Fitted) and isinstance(partner, Fitted) and partner.family:
            if stop_apart(variable.value, partner):
                found[name] = None
        elif _FITS.search(variable.code) or _uses(variable, found):
            column = _COLUMN.match(variable.code) if isinstance(variable.value, Frame) else None
            found[name] = column and column[1]
    return found


def _uses(variable: Variable, found: dict[str, str | None]) -> bool:
    named = found.keys() & _NAME.findall(variable.code)
    words = re.findall(r"[\w.]+", variable.code)
    return any(found[name] is None or found[name] in words for name in named)
