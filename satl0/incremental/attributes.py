"""An attribute that is worked out when it is read, and whose name a subclass may still take."""

from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar, overload

T = TypeVar("T")


class Computed(Generic[T]):
    """A property would raise where a script's subclass sets an attribute of the same name."""

    def __init__(self, read: Callable[[Any], T]) -> None:
        self._read, self.__doc__ = read, read.__doc__

    @overload
    def __get__(self, owner: None, kind: object = None) -> Self: ...
    @overload
    def __get__(self, owner: object, kind: object = None) -> T: ...
    def __get__(self, owner: object, kind: object = None) -> Self | T:
        return self if owner is None else self._read(owner)
