"""The rules of a certificate. Each is specified in the file of its name.

The steps of a certificate are followed in order, and each adds to the *facts*. The certificate is
valid as soon as the facts hold the contradiction, or a literal and its negation. Later steps are
not read. `proof/certificate.py` describes the file.

What a step may rely on
-----------------------
A literal is a non-zero integer, as in DIMACS. The order of a constraint's literals doesn't matter.

- A literal is *proven* only if an earlier step proved it. A unit clause needs a `clause` step too.
- A clause is a fact if the formula has it or a step derived it, or if one of its literals is
  proven. So it is if the formula or a step has an at-most constraint on just the negations of its
  literals, which keeps them from all being true. A repeated literal counts once in a clause.
- "At most k of these literals" is a fact if they are no more than k, if the formula or a step has
  that bound or a lower one on just these literals, or if a clause against each k + 1 of them is a
  fact. A repeated literal counts each time. An exactly-one constraint of w literals gives two
  bounds: 1 on its literals, and w - 1 on their negations.
- "Exactly k of w literals" is a fact if at most k of them, and at most w - k of their negations,
  both are.
- An XOR says that an odd number of some literals are true. It is a fact if the formula or a step
  has the same equation modulo 2. So it is if a clause is a fact against each choice of values that
  breaks it. Those choices include any variable that occurs twice and cancels.

No rule reads a coloured constraint.

Adding a rule
-------------
1. Give its step a `TypedDict` in `proof/steps.py`, and add that to `Step`.
2. Write `apply(facts, step)` in a file here, specify the step in that file's docstring, and add the
   name to `_NAMES`. A step may be any JSON, whatever its type says, so read each field through
   `integer`, `integers_in`, `literals_in` or `items`. Then `ensure` each condition, and only then
   add to the facts. A step that may take long watches `facts.deadline`.
3. Add its fields to the random steps of `tests/checker/test_rules.py`, which compares the rules
   with brute force. A rule that only refutes needs tests of its own, like `test_colouring_rule.py`.
4. Give it a new version in `proof/certificate.py`, and store an example in `tests/stored/`.

A rule must see the formula only through `Facts`, which can note what each answer rested on. That is
how `checker/usage.py` finds the constraints that a certificate needs, without knowing the rules.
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
