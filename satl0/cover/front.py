"""Count the covers of a long, narrow problem, such as a strip's tilings, in one pass.

The front is the items that both an earlier and a later option name. Partial covers that use the
front alike can be completed in the same ways, so only their number is kept (a transfer matrix).
The steps are then proportional to a strip's length. The pass gives up if the front outgrows
`_MOST_STATES` or `_MOST_BITS`.

The tree search describes each sub-problem by all the items, which takes quadratic time and memory
on such a problem. But it can see dead ends ahead, and so does better wherever the front is wide.
"""

from collections import defaultdict
from collections.abc import Generator, Iterable
from math import isqrt

import numpy as np

from satl0.base.arrays import Array, grouped
from satl0.cover.incidence import Incidence
from satl0.cover.order_kernel import breadth_first
from satl0.cover.problem import Cover

_NARROW_ENOUGH = 4  # items in the front, on average; a better order would save next to nothing
_MOST_STATES = 1 << 14  # of the front; with more, each item would take hundredths of a second
_MOST_BITS = 1 << 10  # in a state
_STEPS_IN_A_SLICE = 5000  # a few milliseconds


def count_along_the_front(cover: Cover) -> Generator[None, None, int | None]:
    """Yields after each slice of work. Gives the count, or None if the front grows too wide.

    A state has a bit for each item of the front that is in use, or for its colour.
    """
    place = _narrow_places(cover)
    turn, last_turn = _turns(cover, place)
    bits, ways, steps = _Bits(), {0: 1}, 0
    for item, options, finished in zip(
        np.argsort(place).tolist(),
        grouped(turn, cover.primary),
        grouped(last_turn, cover.primary),
        strict=True,
    ):
        covered, moves = bits.of_item[item], []
        for option in options.tolist():
            entries = slice(cover.starts[option], cover.starts[option + 1])
            if bits.in_use.bit_length() + entries.stop - entries.start > _MOST_BITS:
                return None
            moves.append(bits.lend(cover.item[entries].tolist(), cover.colour[entries].tolist()))
            if (steps := steps + entries.stop - entries.start) > _STEPS_IN_A_SLICE:
                steps = 0
                yield
        kept = ~bits.release(finished.tolist())
        earlier, ways = ways, {}
        for state, number in earlier.items():
            if state & covered:
                reached = [state]
            else:
                reached = [state | taken for taken, clashes in moves if not state & clashes]
            for following in reached:
                following &= kept
                ways[following] = ways[following] + number if following in ways else number
            if len(ways) > _MOST_STATES:
                return None
            if (steps := steps + 1 + len(moves)) > _STEPS_IN_A_SLICE:
                steps = 0
                yield
        if not ways:
            return 0
    return ways[0]


class _Bits:
    """Lends a bit to each item and colour in the front, so that states are as short as it is."""

    def __init__(self) -> None:
        self.in_use = 0
        self.of_item: dict[int, int] = defaultdict(int)  # the bits of all its colours
        self._of_colour: dict[int, dict[int, int]] = defaultdict(dict)

    def lend(self, items: list[int], colours: list[int]) -> tuple[int, int]:
        """For an option: the bits that choosing it sets, and those that rule it out."""
        taken = clashes = 0
        for item, colour in zip(items, colours, strict=True):
            if (bit := self._of_colour[item].get(colour)) is None:
                bit = ~self.in_use & (self.in_use + 1)  # the lowest free one
                self._of_colour[item][colour] = bit
                self.of_item[item] |= bit
                self.in_use |= bit
            taken |= bit
            clashes |= self.of_item[item] & ~bit if colour else self.of_item[item]
        return taken, clashes

    def release(self, items: Iterable[int]) -> int:
        """The bits of items that leave the front."""
        released = 0
        for item in items:
            released |= self.of_item.pop(item, 0)
            self._of_colour.pop(item, None)
        self.in_use &= ~released
        return released


def _turns(cover: Cover, place: Array) -> tuple[Array, Array]:
    """An option's turn is the place of its first primary item. Also gives each item's last turn."""
    never = np.full(cover.items - cover.primary, cover.primary)
    turn = np.minimum.reduceat(np.append(place, never)[cover.item], cover.starts[:-1])
    last_turn = np.append(place, np.zeros_like(never))
    np.maximum.at(last_turn, cover.item, turn[cover.option_of_entry])
    return turn, last_turn


def _narrow_places(cover: Cover) -> Array:
    """The place of each primary item in the pass: as given, unless another order is narrower."""
    given = np.arange(cover.primary)
    if (width := mean_front(cover, given)) <= _NARROW_ENOUGH:
        return given
    other = _places_from_one_end(cover)
    return other if mean_front(cover, other) < width else given


def mean_front(cover: Cover, place: Array) -> float:
    """How many items the front holds on average, if the primary items come at these places."""
    turn, last_turn = _turns(cover, place)
    first_turn = last_turn.copy()
    np.minimum.at(first_turn, cover.item, turn[cover.option_of_entry])
    return float((last_turn - first_turn).sum() / cover.primary)


def _places_from_one_end(cover: Cover) -> Array:
    """Breadth first through the items and their options. Items that aren't reached come last."""
    # An item that options name all along the problem would make everything its neighbour.
    is_local = np.bincount(cover.item, minlength=cover.items) <= isqrt(len(cover.item))
    incidence, reached = Incidence.of(cover), np.array([is_local.argmax()])
    # The first search ends at one end of the problem, and the second starts there. SciPy has such a
    # search too, but takes longer to load than many counts take.
    for _ in range(2):
        reached = breadth_first(cover, incidence, is_local.view(np.uint8), reached[-1])
    arrival = np.full(cover.items, cover.items)
    arrival[reached] = np.arange(len(reached))
    return np.argsort(np.argsort(arrival[: cover.primary], kind="stable"))
