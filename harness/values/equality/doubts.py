"""Differences that may be mere rounding, and the rule that a user can give to let them pass."""

from collections.abc import Mapping

import numpy as np

from harness.values.equality.elements import Elements, distances
from harness.values.equality.findings import Doubt
from harness.values.equality.near_zero import FLOOR
from harness.values.equality.rules import Rule, Source, amount_above
from python_impl.arrays import Ints

_LOGS = (1e-7, 1e-5, 1e-3, 1e-2)
_WHY = {
    "near zero": (
        f"They are within {FLOOR:g} of each other, but not in proportion. Rounding noise looks "
        "like that, and so does a mistake in a very small number."
    ),
    "large": (
        "They are close only beside their size, and the value has no spread to judge that by. A "
        "sum may be so far off through rounding, but a time or a code may not."
    ),
}


def doubt_of(columns: Mapping[str, tuple[Elements, Ints, Rule]]) -> Doubt | None:
    """None if some number is sure to differ. Each column comes with its unequal positions."""
    kinds = {}
    for name, (elements, unequal, rule) in columns.items():
        if (kind := rule.doubt(elements, unequal)) is None:
            return None
        kinds[name] = kind
    rules = {name: _passing_rule(columns[name][0]) for name in columns}
    return Doubt(_WHY[next(iter(kinds.values()))], rules)


def _passing_rule(elements: Elements) -> str:
    """A rule in proportion where one will do, since an absolute one lets any small number pass."""
    for amount in _LOGS:
        if not len(Rule("log", amount, Source.RULE).unequal(elements)):
            return f"log:{amount:g}"
    return f"absolute:{max(amount_above(float(np.max(distances(elements)))), 1e-12):g}"
