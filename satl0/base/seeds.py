"""What every `seed` argument accepts."""

import reprlib
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from satl0.base.errors import OptionError

# None asks for a fresh stream, as in NumPy. In quotes, since np.random is slow to load and a quick
# solve does without it.
Seed: TypeAlias = (
    "int | np.integer | Sequence[int] | np.random.Generator | np.random.RandomState"
    " | np.random.BitGenerator | np.random.SeedSequence | None"
)
_INTEGER_SEEDS = 2**62


def as_generator(seed: Seed) -> "np.random.Generator":
    """A Generator comes back as it is. A RandomState is advanced, to seed a new Generator."""
    if isinstance(seed, np.random.RandomState):
        return np.random.default_rng(seed.randint(_INTEGER_SEEDS, dtype="int64"))
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise OptionError(
            "seed must be a non-negative integer, a NumPy Generator or a RandomState, "
            f"not {' '.join(reprlib.repr(seed).split())}"
        ) from None


def as_integer(seed: Seed) -> int:
    """One number, from which each engine starts its own stream, whatever the others draw."""
    if isinstance(seed, int | np.integer) and seed >= 0:
        return int(seed)
    return int(as_generator(seed).integers(_INTEGER_SEEDS))
