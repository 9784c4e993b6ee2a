"""Random numbers for the kernels of this package."""

from libc.stdint cimport int32_t, uint64_t


cdef inline int32_t below(int32_t end, uint64_t* state) noexcept nogil:
    """From 0 to `end` - 1, by the high half of a linear congruential generator (Knuth's MMIX)."""
    state[0] = state[0] * 6364136223846793005ULL + 1442695040888963407ULL
    return ((state[0] >> 32) * <uint64_t>end) >> 32
