"""Keep SciPy from loading the parts of NumPy that no command needs.

SciPy copies every name of NumPy's, and so imports the submodules that NumPy itself loads only on
demand. That takes a tenth of a small solve. This changes NumPy's namespace, so it is only for a
process that is satl0's own, and never for the library.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

_RARELY_USED = ("char", "ctypeslib", "f2py", "fft", "ma", "polynomial", "rec", "strings", "testing")


class _StandIn(ModuleType):
    """Imports the real module when it is first used, which then takes its place in NumPy.

    Unlike importlib's LazyLoader, this is an ordinary import, and so is safe among threads.
    """

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self.__name__), name)


class _BeforeSciPy:
    """An import hook that finds nothing. It only waits, since many commands need no NumPy."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "scipy":
            numpy = import_module("numpy")
            for part in set(_RARELY_USED).intersection(numpy.__all__):
                vars(numpy).setdefault(part, _StandIn(f"numpy.{part}"))


def defer_rare_imports() -> None:
    sys.meta_path.insert(0, _BeforeSciPy())
