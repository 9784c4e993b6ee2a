"""The rules of a certificate, each in the file of its name. docs/certificates.md states them.

`apply` adds what a step proves to the facts, or raises `DoesNotFollow`. A step may be any JSON,
whatever its type says, so every field is read through `integer`, `integers_in`, `literals_in` or
`items`.
"""

from importlib import import_module

_NAMES = (
    "clause",
    "exactly_one",
    "sum",
    "counting",
    "parity",
    "encoded_at_most",
    "encoded_xor",
    "colouring",
    "counters",
    "longer_group",
)
RULES = {name: import_module(f"{__name__}.{name}").apply for name in _NAMES}
