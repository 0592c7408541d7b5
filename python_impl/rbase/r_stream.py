"""R's default generator: the 32-bit Mersenne Twister, normals by inversion, indices by rejection.

A state is 625 unsigned words: the twister's 624, then the position of the next one to use.
"""

import math

import numpy as np

from python_impl.arrays import Floats, Ints
from python_impl.simd.compile import kernel, outlined, step

WORDS = 624

# Wichura (1988), algorithm AS 241: numerator and denominator, highest power first.
# fmt: off
CENTRE = (
    (2.5090809287301226727e3, 3.3430575583588128105e4, 6.7265770927008700853e4,
     4.5921953931549871457e4, 1.3731693765509461125e4, 1.9715909503065514427e3,
     1.3314166789178437745e2, 3.3871328727963666080),
    (5.2264952788528545610e3, 2.8729085735721942674e4, 3.9307895800092710610e4,
     2.1213794301586595867e4, 5.3941960214247511077e3, 6.8718700749205790830e2,
     4.2313330701600911252e1, 1.0),
)
TAIL = (
    (7.74545014278341407640e-4, 2.27238449892691845833e-2, 2.41780725177450611770e-1,
     1.27045825245236838258, 3.64784832476320460504, 5.76949722146069140550,
     4.63033784615654529590, 1.42343711074968357734),
    (1.05075007164441684324e-9, 5.47593808499534494600e-4, 1.51986665636164571966e-2,
     1.48103976427480074590e-1, 6.89767334985100004550e-1, 1.67638483018380384940,
     2.05319162663775882187, 1.0),
)
FAR_TAIL = (
    (2.01033439929228813265e-7, 2.71155556874348757815e-5, 1.24266094738807843860e-3,
     2.65321895265761230930e-2, 2.96560571828504891230e-1, 1.78482653991729133580,
     5.46378491116411436990, 6.65790464350110377720),
    (2.04426310338993978564e-15, 1.42151175831644588870e-7, 1.84631831751005468180e-5,
     7.86869131145613259100e-4, 1.48753612908506148525e-2, 1.36929880922735805310e-1,
     5.99832206555887937690e-1, 1.0),
)
# fmt: on


@kernel
def seeded_state(seed: int) -> Ints:
    state = np.empty(WORDS + 1, np.uint32)
    for i in range(-51, WORDS):  # set.seed discards the first 51 values.
        seed = (69069 * seed + 1) & 0xFFFFFFFF
        state[max(i, 0)] = seed
    state[WORDS] = WORDS
    return state


@step
def _twisted(word: int, following: int, far: int) -> int:
    joined = (word & 0x80000000) | (following & 0x7FFFFFFF)
    return far ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF)


@outlined
def _twist(state: Ints) -> None:
    # In stretches where no index wraps around, so that the loops are vectorised.
    for i in range(227):
        state[i] = _twisted(state[i], state[i + 1], state[i + 397])
    for i in range(227, WORDS - 1):
        state[i] = _twisted(state[i], state[i + 1], state[i - 227])
    state[WORDS - 1] = _twisted(state[WORDS - 1], state[0], state[396])
    state[WORDS] = 0


@step
def skip(state: Ints, count: int) -> None:
    """Move past so many uniforms."""
    position = np.int64(state[WORDS]) + count
    while position > WORDS:
        _twist(state)
        position -= WORDS
    state[WORDS] = position


@step
def uniform(state: Ints) -> float:
    if state[WORDS] == WORDS:
        _twist(state)
    word = np.int64(state[state[WORDS]])
    state[WORDS] += 1
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    word ^= word >> 18
    # R never returns 0.
    return float(word * 2.3283064365386963e-10) if word else 0.5 * 2.328306437080797e-10


@step
def _polynomial(coefficients: tuple[float, ...], at: float) -> float:
    total = 0.0
    for coefficient in coefficients:
        total = total * at + coefficient
    return total


@step
def normal_quantile(probability: float) -> float:
    offset = probability - 0.5
    if abs(offset) <= 0.425:
        at = 0.180625 - offset * offset
        return offset * _polynomial(CENTRE[0], at) / _polynomial(CENTRE[1], at)
    depth = math.sqrt(-math.log(probability if offset < 0 else 0.5 - probability + 0.5))
    (above, below), at = (TAIL, depth - 1.6) if depth <= 5 else (FAR_TAIL, depth - 5)
    return math.copysign(_polynomial(above, at) / _polynomial(below, at), offset)


@step
def _index_below(state: Ints, limit: int) -> int:
    bits = math.ceil(math.log2(limit))
    while True:
        value = 0
        for _ in range(bits // 16 + 1):
            value = (value << 16) + int(uniform(state) * 65536)
        value &= (1 << bits) - 1
        if value < limit:
            return value


@kernel
def uniforms(state: Ints, count: int) -> Floats:
    values = np.empty(count)
    for i in range(count):
        values[i] = uniform(state)
    return values


@kernel
def normals(state: Ints, count: int) -> Floats:
    values = np.empty(count)
    for i in range(count):
        coarse = int(2**27 * uniform(state))
        values[i] = normal_quantile((coarse + uniform(state)) / 2**27)
    return values


@kernel
def with_replacement(state: Ints, limit: int, count: int) -> Ints:
    indices = np.empty(count, np.int64)
    for i in range(count):
        indices[i] = _index_below(state, limit)
    return indices


@kernel
def without_replacement(state: Ints, limit: int, count: int) -> Ints:
    urn = np.empty(limit, np.int64)
    for slot in range(limit):
        urn[slot] = slot
    indices = np.empty(count, np.int64)
    for i in range(count):
        slot = _index_below(state, limit - i)
        indices[i] = urn[slot]
        urn[slot] = urn[limit - i - 1]
    return indices
