"""SAT solving through sparse linear systems, curricula and a learnt l1 student."""

import lazy_loader

__version__ = "0.3.0"

# The names in __init__.pyi load on first use: NumPy takes longer to import than a small solve.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
