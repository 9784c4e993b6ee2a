"""Information-set decoding, after Prange (1962) and Lee and Brickell (1988)."""

from collections.abc import Iterable, Iterator
from random import Random

# The weight that counts as light rises in each round and falls with each find, so that it settles
# where one round in twenty has a find.
_RISE, _FALL = 0.02, 0.4


def light_words(word: int, basis: Iterable[int], length: int, rng: Random) -> Iterator[int | None]:
    """Sums of `word` and vectors of `basis` with unusually few ones in the lowest `length` bits.
    Higher bits are carried along. Yields after each round: a new such word, or None.

    A round clears the word on as many places as the basis can, and tries one 1 among those. That
    finds a light word if its other ones lie elsewhere. The next round exchanges one of the places.
    """
    places = (1 << length) - 1
    rows = list(basis)

    def clear(at: int) -> None:
        nonlocal word
        row = rows[at]
        # The first 1 from a random place on, or else the first of all.
        later = row & places & -1 << rng.randrange(length) or row
        pivot = later & -later
        rows[:] = [other ^ row if other & pivot else other for other in rows]
        rows[at] = row
        word ^= row if word & pivot else 0

    for at in range(len(rows)):
        if rows[at] & places:
            clear(at)
            yield None
    rows = [row for row in rows if row & places]
    light, found = 0.0, set()
    while rows:
        best = word ^ min(0, *rows, key=lambda row: ((word ^ row) & places).bit_count())
        light += _RISE
        if (best & places).bit_count() <= light and best & places not in found:
            found.add(best & places)
            light -= _FALL
            yield best
        else:
            yield None
        if light > 2 * length:  # every word would count as light, so none is new any more
            return
        clear(rng.randrange(len(rows)))
