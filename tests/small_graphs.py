"""Graphs whose fewest colours are known, with vertices from 1."""

from itertools import combinations
from typing import NamedTuple

import numpy as np


class Known(NamedTuple):
    vertices: int
    edges: list[tuple[int, int]]
    fewest: int | None

    @property
    def text(self):
        lines = "".join(f"e {u} {v}\n" for u, v in self.edges)
        return f"p edge {self.vertices} {len(self.edges)}\n{lines}"

    def write(self, folder, name="graph.col"):
        (folder / name).write_text(self.text)
        return folder / name

    def is_coloured_by(self, colouring, colours):
        return (
            list(colouring) == list(range(1, self.vertices + 1))
            and set(colouring.values()) == set(range(1, colours + 1))
            and all(colouring[u] != colouring[v] for u, v in self.edges)
        )


def cycle(n):
    return Known(n, [(v, v % n + 1) for v in range(1, n + 1)], 2 + n % 2)


def complete(n):
    return Known(n, list(combinations(range(1, n + 1), 2)), n)


_RIM = cycle(5).edges
_STAR = [(v + 5, (v + 1) % 5 + 6) for v in range(1, 6)]
PETERSEN = Known(10, _RIM + _STAR + [(v, v + 5) for v in range(1, 6)], 3)
_SHADOWS = [edge for u, v in _RIM for edge in ((u, v + 5), (v, u + 5))]
GROETZSCH = Known(11, _RIM + _SHADOWS + [(v, 11) for v in range(6, 11)], 4)
KNOWN = {
    "no vertices": Known(0, [], 0),
    "no edges": Known(3, [], 1),
    "isolated vertices": Known(6, [(2, 4)], 2),
    "even cycle": cycle(6),
    "odd cycle": cycle(7),
    "complete": complete(5),
    "Petersen": PETERSEN,
    "Groetzsch": GROETZSCH,
}


def too_hard():
    """A random graph whose bounds are far from meeting."""
    pairs = complete(300).edges
    kept = np.random.default_rng(0).random(len(pairs)) < 0.5
    return Known(300, [pair for pair, keep in zip(pairs, kept, strict=True) if keep], None)
