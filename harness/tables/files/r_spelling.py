"""Numbers as R's as.character spells them."""

import math

_DIGITS = 15


def as_character(number: float, scipen: int) -> str:
    """A double: with an exponent if that saves more than `scipen` characters."""
    if math.isnan(number):
        return "NaN"
    if math.isinf(number):
        return "Inf" if number > 0 else "-Inf"
    number += 0.0  # R writes no sign before a zero.
    mantissa, exponent = f"{number:.{_DIGITS - 1}e}".split("e")
    mantissa = mantissa.rstrip("0")
    decimals = max(len(mantissa.partition(".")[2]) - int(exponent), 0)
    scientific = f"{mantissa.rstrip('.')}e{exponent}"
    fixed = f"{number:.{decimals}f}"
    return fixed if len(fixed) <= len(scientific) + scipen else scientific
