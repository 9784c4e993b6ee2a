"""An exact cover seen from its items, as the kernels of the incomplete engines read it."""

from dataclasses import dataclass

import numpy as np

from satl0.base.arrays import Array
from satl0.cover.problem import Cover


@dataclass(frozen=True, eq=False)
class Incidence:
    """Item i is in the options `option[starts[i] : starts[i + 1]]`. All arrays are int32.

    The items below `primary` are primary, and only those from `plain` on have colours. An item's
    options come in groups that may share it, and `group_end` is 1 for the last of each group.
    """

    options: int
    primary: int
    plain: int
    starts: Array
    option: Array
    group_end: Array

    @classmethod
    def of(cls, cover: Cover) -> "Incidence":
        plain = int(cover.item[cover.colour != 0].min(initial=cover.items))
        # NumPy sorts 16-bit keys by radix, which is several times quicker.
        item = cover.item.astype(np.uint16) if cover.items < 1 << 16 else cover.item
        order = np.lexsort((cover.colour, item) if plain < cover.items else (item,))
        item, colour = item[order], cover.colour[order]
        group_end = np.ones(len(order), np.int32)
        group_end[:-1] = (item[1:] != item[:-1]) | (colour[1:] != colour[:-1]) | (colour[1:] == 0)
        starts = np.zeros(cover.items + 1, np.int32)
        starts[1:] = np.bincount(item, minlength=cover.items).cumsum()
        option = cover.option_of_entry[order]
        return cls(cover.options, cover.primary, plain, starts, option, group_end)

    @property
    def leaves_an_item_bare(self) -> bool:
        """Whether some primary item is in no option."""
        return not np.diff(self.starts[: self.primary + 1]).all()
