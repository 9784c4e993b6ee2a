"""A student who has learnt the patterns in a family's models. An extension of the paper."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from satl0.base import archive
from satl0.base.arrays import Array
from satl0.base.files import FilePath
from satl0.base.stored_fields import count, items, number, require, texts
from satl0.engines.familiar.patterns import Patterns
from satl0.student.student import Student

_PATTERN_ARRAYS = ("block_of_variable", "starts", "counts", "rows", "columns")


@dataclass(frozen=True)
class Fit:
    """How patterns learnt without the `held_out` members did on them."""

    held_out: int
    solved: int  # by the student alone
    bits_saved: float  # the share of their models' description that the patterns make needless


@dataclass(frozen=True, eq=False)
class FamilyStudent(Student):
    """`models` and `digests` have a row for each member, so that more can be added later.

    `seconds` is all the time spent learning. `skipped` has the name of each member that the last
    round of learning left out, with the reason.
    """

    patterns: Patterns = field(repr=False)
    models: Array = field(repr=False)
    digests: tuple[str, ...] = field(repr=False)
    fit: Fit
    seconds: float
    skipped: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    @property
    def variables(self) -> int:
        return self.patterns.shape[0]

    def describe(self) -> list[str]:
        X, fit = self.patterns, self.fit
        counts, shared = np.diff(X.starts, append=X.shape[1]), X.sizes > 1
        lines = [f"family student: {len(self.models)} members, learnt in {self.seconds:.1f} s"]
        if shared.any():
            lines.append(
                f"blocks: {shared.sum()}, of {_span(X.sizes[shared])} variables "
                f"and {_span(counts[shared])} patterns"
            )
        return [
            *lines,
            f"variables: {X.sizes[shared].sum()} in blocks, {(~shared & (counts == 1)).sum()} "
            f"constant, {(~shared & (counts > 1)).sum()} unrelated",
            f"held out: {fit.solved} of {fit.held_out} members solved by the student alone; "
            f"the patterns save {fit.bits_saved:.0%} of the bits in their models",
        ]

    def save(self, path: FilePath) -> None:
        arrays = {name: getattr(self.patterns, name) for name in _PATTERN_ARRAYS}
        header = {"digests": self.digests, "fit": asdict(self.fit), "seconds": self.seconds}
        arrays["models"] = np.packbits(self.models, axis=1)
        archive.save(path, "family student", header | {"skipped": self.skipped}, arrays)

    @classmethod
    def from_stored(cls, header: dict[str, Any], arrays: dict[str, Array]) -> "FamilyStudent":
        digests = texts(header["digests"])
        X, packed = _stored_patterns(arrays, len(digests)), arrays["models"]
        require(packed.shape == (len(digests), (X.shape[0] + 7) // 8), "the models don't fit")
        require(isinstance(packed, np.ndarray) and packed.dtype == np.uint8, "models aren't bits")
        models = np.unpackbits(packed, axis=1, count=X.shape[0]).view(bool)
        held_out = count(header["fit"]["held_out"], most=len(digests))
        solved = count(header["fit"]["solved"], most=held_out)
        fit = Fit(held_out, solved, number(header["fit"]["bits_saved"], least=-1, most=1))
        skipped = tuple((name, reason) for name, reason in map(texts, items(header["skipped"])))
        return cls(X, models, digests, fit, number(header["seconds"]), skipped)


def _stored_patterns(arrays: dict[str, Array], members: int) -> Patterns:
    X = Patterns(*(archive.integers(arrays[name]).astype(int) for name in _PATTERN_ARRAYS))
    variables, patterns = X.shape
    for indices, size in [
        (X.block_of_variable, len(X.starts)),
        (X.rows, variables),
        (X.columns, patterns),
    ]:
        require(((indices >= 0) & (indices < size)).all(), "an index is out of range")
    require(X.starts[0] == 0 and X.starts.max() < patterns, "the blocks don't cover the patterns")
    require((X.starts[:-1] < X.starts[1:]).all(), "a block has no pattern")
    require(len(X.sizes) == len(X.starts) and X.sizes.all(), "a block has no variable")
    require(((X.counts >= 1) & (X.counts <= members)).all(), "a pattern's count is impossible")
    inside = np.array_equal(X.block_of_variable[X.rows], X.block_of_pattern[X.columns])
    require(inside, "a pattern leaves its block")
    require(np.diff(np.sort(X.columns * variables + X.rows)).all(), "an entry is repeated")
    return X


def _span(values: Array) -> str:
    return f"{values.min()} to {values.max()}" if np.ptp(values) else str(values[0])
