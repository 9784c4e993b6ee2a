"""An exact cover problem with colours (Knuth's XCC), as flat arrays."""

from dataclasses import dataclass

import numpy as np

from satl0.base.arrays import Array


@dataclass(frozen=True, eq=False)
class Cover:
    """Choose options so that each primary item is in exactly one of them. A secondary item may be
    in one chosen option at most, or in any number that all give it the same colour.

    Items 0 to `primary` - 1 are primary, and the others, up to `items` - 1, are secondary. Option o
    has the entries `starts[o] : starts[o + 1]`. It names an item once, and has a primary item.

    With `multiplicities` (Knuth's MCC), each primary item has a row there, with the least and the
    most chosen options that may have it. The most is 1 or more.
    """

    primary: int
    items: int
    starts: Array  # int64
    item: Array  # int32, for each entry
    colour: Array  # int32, for each entry; 0 for none, and always 0 on a primary item
    multiplicities: Array | None = None

    @property
    def options(self) -> int:
        return len(self.starts) - 1

    @property
    def option_of_entry(self) -> Array:
        return np.repeat(np.arange(self.options, dtype=np.int32), np.diff(self.starts))
