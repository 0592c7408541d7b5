"""Numbers as R prints them."""

import math
from collections.abc import Sequence

EPSILON = 2.0**-52


def formatted(values: Sequence[float], digits: int) -> list[str]:
    """``format``: in one layout, in which each value has up to so many significant digits."""
    shapes = [_shape(value, digits) for value in values if math.isfinite(value)]
    decimals = max((max(needed - 1 - power, 0) for power, needed in shapes), default=0)
    mantissa = max((needed - 1 for _, needed in shapes), default=0)
    fixed = [f"{value:.{decimals}f}" for value in values if math.isfinite(value)]
    scientific = [f"{value:.{mantissa}e}" for value in values if math.isfinite(value)]
    is_fixed = max(map(len, fixed), default=0) <= max(map(len, scientific), default=0)
    finite = iter(fixed if is_fixed else scientific)
    return [next(finite) if math.isfinite(value) else "NA" for value in values]


def formatted_p_values(values: Sequence[float], digits: int) -> list[str]:
    """``format.pval``: ordinary values share a layout, small ones another, tiny ones a bound."""
    texts = ["NA"] * len(values)
    for low, high in ((1e-4, math.inf), (EPSILON, 1e-4)):
        places = [k for k, value in enumerate(values) if low <= value < high]
        for place, text in zip(places, formatted([values[k] for k in places], digits), strict=True):
            texts[place] = text
    # The bound is made no wider than the other values, if it can be.
    width = max((len(text) for text in texts if text != "NA"), default=math.inf)
    bound_digits = digits - 2 if digits + 4 <= width else max(1, int(width) - 7)
    gap = "" if bound_digits == 1 and width <= 6 else " "
    bound = f"<{gap}{formatted([EPSILON], bound_digits)[0]}"
    return [bound if value < EPSILON else text for value, text in zip(values, texts, strict=True)]


def _shape(value: float, digits: int) -> tuple[int, int]:
    """The power of ten of a rounded value, and how many significant digits it needs."""
    mantissa, _, power = f"{abs(value):.{digits - 1}e}".partition("e")
    return int(power), max(len(mantissa.replace(".", "").rstrip("0")), 1)
