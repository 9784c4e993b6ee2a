"""What every `seed` argument accepts."""

import reprlib
from collections.abc import Sequence

from numpy import integer, random

from satl0.base.errors import OptionError

# None asks for a fresh stream, as in NumPy.
Seed = (
    int
    | integer
    | Sequence[int]
    | random.Generator
    | random.RandomState
    | random.BitGenerator
    | random.SeedSequence
    | None
)

_INTEGER_SEEDS = 2**62


def as_generator(seed: Seed) -> random.Generator:
    """A Generator comes back as it is. A RandomState is advanced, to seed a new Generator."""
    if isinstance(seed, random.RandomState):
        return random.default_rng(seed.randint(_INTEGER_SEEDS, dtype="int64"))
    try:
        return random.default_rng(seed)
    except (TypeError, ValueError):
        raise OptionError(
            "seed must be a non-negative integer, a NumPy Generator or a RandomState, "
            f"not {' '.join(reprlib.repr(seed).split())}"
        ) from None


def as_integer(seed: Seed) -> int:
    """One number, from which each engine starts its own stream, so that turns don't disturb it."""
    if isinstance(seed, int | integer) and seed >= 0:
        return int(seed)
    return int(as_generator(seed).integers(_INTEGER_SEEDS))
