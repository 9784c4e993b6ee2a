"""The one place that knows whether the compiled kernels, which are optional, were built."""

from functools import cache
from importlib.util import find_spec


@cache
def is_built(kernel: str) -> bool:
    """`kernel` is the full name of a Cython module."""
    return find_spec(kernel) is not None


def not_built(user: str) -> str:
    return f"{user} was not built, and steps aside: install satl0 again with a C compiler"
