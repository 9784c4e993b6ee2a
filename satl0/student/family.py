"""A student who has learnt the patterns in a family's models. An extension of the paper."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from satl0 import archive
from satl0.arrays import Array
from satl0.files import FilePath
from satl0.sparse.patterns import Patterns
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
        X = Patterns(*(arrays[name] for name in _PATTERN_ARRAYS))
        if (X.block_of_variable[X.rows] != X.block_of_pattern[X.columns]).any():
            raise ValueError("a pattern leaves its block")
        models = np.unpackbits(arrays["models"], axis=1, count=X.shape[0]).astype(bool)
        skipped = tuple((name, reason) for name, reason in header["skipped"])
        return cls(
            X, models, tuple(header["digests"]), Fit(**header["fit"]), header["seconds"], skipped
        )


def _span(values: Array) -> str:
    return f"{values.min()} to {values.max()}" if np.ptp(values) else str(values[0])
