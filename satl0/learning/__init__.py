"""Families: instances whose models share blocks of patterns, and how those are learnt and used."""

import lazy_loader

# The learning loop loads on first use, since solving with a stored student doesn't need it.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
