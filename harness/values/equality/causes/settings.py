"""Mistakes in the settings of a test or a fit. R has made each such call with the others too."""

from collections.abc import Sequence

import numpy as np

from harness.values.equality.findings import Cause, Difference
from harness.values.forms import Kind
from harness.values.workspace import Variant


def cause_among(variants: Sequence[Variant], differences: Sequence[Difference]) -> Cause | None:
    """The first with which each of R's numbers that differs turns into Python's."""
    pairs: list[tuple[float, float]] = []
    for each in differences if variants else ():
        elements = each.elements
        if elements is None or each.unequal is None or elements.kind is not Kind.NUMBER:
            return None
        pairs += zip(
            elements.r[each.unequal[:100]], elements.python[each.unequal[:100]], strict=True
        )
    fitting = [k for k in variants if pairs and all(_turns(k, r, python) for r, python in pairs)]
    return Cause(fitting[0].cause, fitting[0].sentence) if fitting else None


def _turns(variant: Variant, r: float, python: float) -> bool:
    places = np.isclose(variant.as_written, r, 1e-9, 0, equal_nan=True)
    left = np.abs(variant.otherwise[places] - python)
    is_near = (left <= variant.tolerance * abs(python)) & ~(10 * left > abs(r - python))
    return bool(is_near.any())
