"""Judge patterns on models that they were not learnt from.

Any models can be cut into blocks and patterns, even unrelated ones. So the last few are held out,
and the test is how many bits the patterns of the others save in describing them. Below
`LEAST_BITS_SAVED` the members count as sharing nothing.
"""

from satl0.base.arrays import Array
from satl0.base.errors import InputError
from satl0.engines.familiar.patterns import Patterns
from satl0.learning.blocks import bits_saved, find_patterns
from satl0.learning.family import Family
from satl0.learning.members import Member
from satl0.learning.student import Fit
from satl0.runtime.deadline import NEVER

MODELS_PER_HELD_OUT = 10  # one of so many is held out, and the others are learnt from
FEWEST_MODELS = 10  # with fewer, not even one would be held out
LEAST_BITS_SAVED = 0.1  # patterns that save a smaller share count as no structure

_FEWEST_HELD_OUT = 2  # a single member would say too little
_MOST_HELD_OUT = 25  # each costs a solve


def learn_and_test(models: Array, held_out: int) -> tuple[Patterns, float]:
    """The patterns of all but the last models, and the share of bits that they save on those."""
    X = find_patterns(models[:-held_out])
    return X, bits_saved(X, models[-held_out:])


def measure_fit(family: Family, seed: int) -> Fit:
    """Learn without the last few members, and try the patterns on those."""
    models, solved = family.models(), family.solved()
    if family.earlier and not solved:
        raise InputError("no new member was solved, so the student has nothing to add")
    if len(models) < FEWEST_MODELS:
        raise InputError(
            f"only {len(models)} members were solved, too few to learn from; add easy ones"
        )
    wanted = max(_FEWEST_HELD_OUT, len(models) // MODELS_PER_HELD_OUT)
    held_out = min(wanted, _MOST_HELD_OUT, len(solved))
    X, saved = learn_and_test(models, held_out)
    unseen = [Member(member.name, member.formula) for member in solved[-held_out:]]
    if saved >= LEAST_BITS_SAVED:
        for member in unseen:
            member.try_patterns(X, seed, NEVER)
    return Fit(held_out, sum(member.model is not None for member in unseen), saved)
