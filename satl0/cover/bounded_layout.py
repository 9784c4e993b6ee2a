"""A cover with multiplicities in the arrays that its search reads: see multiplicities/cells.h."""

from dataclasses import dataclass

import numpy as np

from satl0.base.arrays import Array
from satl0.cover.problem import Cover


@dataclass(frozen=True, eq=False)
class BoundedLayout:
    """Item i has the entries `item_entry[item_starts[i] : item_starts[i + 1]]`.

    `item`, `colour` and `option` are those of each entry, and `least` and `most` of each item.
    `repeatable` are the items whose most is above 1. All arrays are int32.
    """

    primary: int
    starts: Array
    item: Array
    colour: Array
    option: Array
    item_starts: Array
    item_entry: Array
    least: Array
    most: Array
    repeatable: Array

    @classmethod
    def of(cls, cover: Cover) -> "BoundedLayout":
        assert cover.multiplicities is not None
        secondary = np.tile([0, 1], (cover.items - cover.primary, 1))
        least, most = np.vstack([cover.multiplicities, secondary]).T
        arrays = {
            "starts": cover.starts,
            "item": cover.item,
            "colour": cover.colour,
            "option": cover.option_of_entry,
            "item_starts": np.append(0, np.bincount(cover.item, minlength=cover.items).cumsum()),
            "item_entry": np.argsort(cover.item, kind="stable"),
            "least": least,
            "most": most,
            "repeatable": np.flatnonzero(most > 1),
        }
        as_int32 = {name: np.ascontiguousarray(each, np.int32) for name, each in arrays.items()}
        return cls(cover.primary, **as_int32)

    @property
    def state_words(self) -> int:
        """A bit for each option, and a word for each repeatable item."""
        return -(-(len(self.starts) - 1) // 64) + len(self.repeatable)
