"""Names for the kinds of array, for annotations."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
# SciPy ships no annotations, and naming its classes here would make every module import it.
Sparse: TypeAlias = Any
Matrix: TypeAlias = Any  # dense or sparse
