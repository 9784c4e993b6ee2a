"""Families: instances whose models share blocks of patterns, and how those are learnt and used.

The *members* of a family number their variables alike. The variables fall into blocks, and in the
models each block takes one of a few patterns, although the constraints may differ entirely. The
patterns are learnt from the models of easy members, and then solve hard ones.

There is no teacher, and this is not the paper's method: there is no tree, the ordinary engines
solve the easy members, and no l1 norm is minimised. `loop.py` is the place to start.
`engines/familiar/` solves a formula with the patterns.
"""

import lazy_loader

# The learning loop loads on first use, since solving with a stored student doesn't need it.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
