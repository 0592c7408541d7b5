"""R's random numbers, value for value."""

import math
import operator
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_random_state

from python_impl.arrays import Floats, Ints
from python_impl.rbase import r_stream
from python_impl.saving.saved import Saved
from python_impl.settings import INTEGER_MAX


class RRandom(Saved):
    """The stream that ``set.seed(seed)`` starts in R 3.6 or later, with the default kinds.

    >>> RRandom(1).sample(10, 3).tolist()  # set.seed(1); sample(10, 3)
    [9, 4, 7]
    """

    def __init__(self, seed: int) -> None:
        self.set_seed(seed)

    def set_seed(self, seed: int) -> None:
        """Start again, as ``set.seed`` does."""
        if abs(operator.index(seed)) > INTEGER_MAX:
            raise ValueError(f"R's seeds lie between {-INTEGER_MAX} and {INTEGER_MAX}; got {seed}.")
        self.state = r_stream.seeded_state(int(seed))
        self._last_saved: Ints | None = None

    def unsaved_state(self) -> Ints:
        """The state for C code that draws without saving it, as ``predict.randomForest`` does.

        Such draws follow on from each other, and the next ordinary draw takes no notice of them.
        """
        if self._last_saved is None or (self._last_saved != self.state).any():
            self._last_saved = self.state.copy()
            self._unsaved = self.state.copy()
        return self._unsaved

    def runif(self, n: float, min: float = 0.0, max: float = 1.0) -> Floats:
        """``runif(n, min, max)``."""
        if not min <= max:
            raise ValueError(f"min must not exceed max; got {min} and {max}.")
        if min == max:  # R draws nothing.
            return np.full(_count(n), float(min))
        return min + (max - min) * r_stream.uniforms(self.state, _count(n))

    def rnorm(self, n: float, mean: float = 0.0, sd: float = 1.0) -> Floats:
        """``rnorm(n, mean, sd)``."""
        if not sd >= 0:
            raise ValueError(f"sd must not be negative; got {sd}.")
        if sd == 0:  # R draws nothing.
            return np.full(_count(n), float(mean))
        return mean + sd * r_stream.normals(self.state, _count(n))

    def sample(
        self, x: ArrayLike, size: float | None = None, replace: bool = False
    ) -> NDArray[Any]:
        """``sample(x, size, replace)``. As in R, a number ``x`` stands for 1, ..., x."""
        if isinstance(x, Real):
            return self.indices(float(x), size, replace) + 1
        values = np.asarray(x)
        return values[self.indices(len(values), size, replace)]

    def indices(self, n: float, size: float | None = None, replace: bool = False) -> Ints:
        """``sample.int(n, size, replace) - 1``: positions counted from 0."""
        size = _count(n if size is None else size)
        n = _count(n)
        if n > INTEGER_MAX or (size > n and not (replace and n)):
            raise ValueError(f"Cannot draw {size} of {n} items with replace={replace}.")
        if replace:
            return r_stream.with_replacement(self.state, n, size)
        if n <= 10**7 or size > n / 2:
            return r_stream.without_replacement(self.state, n, size)
        # From so many, R keeps no urn: it draws again on a repeat.
        drawn: dict[int, None] = {}
        while len(drawn) < size:
            drawn |= dict.fromkeys(r_stream.with_replacement(self.state, n, size - len(drawn)))
        return np.fromiter(drawn, np.int64)


RandomState = int | RRandom | np.random.RandomState | np.random.Generator | None


def as_stream(random_state: RandomState) -> RRandom:
    """The stream that a ``random_state`` argument stands for. An RRandom is used up in place."""
    if isinstance(random_state, RRandom):
        return random_state
    if isinstance(random_state, np.random.Generator):
        return RRandom(int(random_state.integers(INTEGER_MAX)))
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return RRandom(check_random_state(random_state).randint(INTEGER_MAX))
    # scikit-learn's seeds go up to 2^32 - 1: the upper half are R's negative ones.
    return RRandom(
        max(random_state - 2**32, -INTEGER_MAX) if 2**31 <= random_state < 2**32 else random_state
    )


def _count(value: float) -> int:
    """R drops a fraction, so ``100 * 0.29`` is 28."""
    if not 0 <= value < math.inf:
        raise ValueError(f"A count must be finite and not negative; got {value}.")
    return int(value)
