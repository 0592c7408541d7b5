"""R's rounding, where its last digits show in a result."""

import math


def r_round(value: float, digits: int) -> float:
    """``round`` in R 4: the nearer of the two candidates as doubles, the even one on a tie."""
    if not math.isfinite(value):
        return value
    size = abs(value)
    scale = 10.0**digits
    steps = math.floor(size * scale)
    down = steps / scale
    up = math.ceil(size * scale) / scale
    goes_down = size - down < up - size or (size - down == up - size and steps % 2 == 0)
    return math.copysign(down if goes_down else up, value)
