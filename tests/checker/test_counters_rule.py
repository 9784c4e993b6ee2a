"""Attack the rule `counters`: whatever it accepts must hold in every model."""

import json
from contextlib import suppress
from copy import deepcopy
from random import Random

import numpy as np
import pytest
from pysat.card import CardEnc, EncType

from satl0 import Formula
from satl0.base import kernels
from satl0.base.errors import OutOfTime
from satl0.checker.certificate import STEP_FAULTS, certificate_error
from satl0.checker.facts import Facts
from satl0.checker.rules import RULES, counters
from satl0.proof.certificate import Certificate
from satl0.runtime.deadline import NEVER, Deadline
from satl0.runtime.turns import finish
from satl0.structure.bounds.decoding import decode
from satl0.structure.bounds.runs import KERNEL
from satl0.structure.bounds.suspects import find_suspects
from scripts.fuzz_encodings import has_model
from scripts.rosters import COUNTING_ENCODINGS
from tests.checker.test_rules import example_in

# Variable 4 says that 1 or 2 is true, 5 that both are, and all three can't be.
CLAUSES = [[4, -1], [4, -2], [5, -1, -2], [-5, -3]]
PAIR = {
    "parts": [0, 1],
    "split": [],
    "clauses": CLAUSES[:3],
    "readings": [[0, [], 0], [1, [4], 1], [2, [5], 2]],
}
WHOLE = {"parts": [3, 2], "split": [], "clauses": CLAUSES[3:], "readings": [[0, [], 2]]}
STEP = {"rule": "counters", "literals": [1, 2, 3], "bound": 2, "counters": [PAIR, WHOLE]}
UNITS = [{"rule": "clause", "literal": x, "clause": [x]} for x in (1, 2, 3)]
TOO_MANY = {"rule": "counting", "rows": [[1, [1, 2, 3], 2]]}
ALL_TRUE = Formula([*CLAUSES, [1], [2], [3]])


def error_with(**changes):
    return certificate_error(ALL_TRUE, Certificate([STEP | changes, *UNITS, TOO_MANY]))


def test_the_step_in_the_docstring_derives_its_bound():
    assert example_in(counters) == STEP
    assert error_with() is None


@pytest.mark.parametrize(
    "changes",
    [
        {"bound": 1},
        {"literals": [1, 2, 3, 6]},
        {"literals": [1, 2, -3]},
        {"counters": [PAIR]},
        {"counters": [PAIR, WHOLE | {"parts": [3, 3]}]},
        {"counters": [PAIR, WHOLE | {"parts": [3, 4]}]},
        {"counters": [PAIR, WHOLE | {"clauses": []}]},
        {"counters": [PAIR, WHOLE | {"clauses": [[-5]]}]},
        {"counters": [PAIR, WHOLE | {"readings": []}]},
        {"counters": [PAIR, WHOLE | {"split": [4, 5]}]},
        {"counters": [PAIR | {"readings": PAIR["readings"][:2]}, WHOLE]},
        {"counters": [PAIR | {"readings": [[1, [], 2]]}, WHOLE]},
        {"counters": [PAIR | {"readings": [[0, [5], 0], [-1, [], 2]]}, WHOLE]},
        {"counters": [WHOLE | {"parts": [0, 1, 2]}]},
        {"counters": [None]},
        {"counters": "none"},
    ],
)
def test_a_faulty_step_is_rejected(changes):
    assert error_with(**changes).startswith("step 1 ")


def test_a_short_step_cannot_ask_for_millions_of_cases():
    many = [[0, [], 2]] * 2000
    alone = [{"parts": [n], "split": [], "clauses": [], "readings": many} for n in (0, 1)]
    assert "cases for each" in error_with(counters=[*alone, WHOLE | {"parts": [3, 4]}])


def test_the_check_watches_its_deadline():
    with pytest.raises(OutOfTime):
        RULES["counters"](Facts(ALL_TRUE, Deadline.after(0)), STEP)


def change_something(rng, step, variables):
    counter = rng.choice(step["counters"])
    reading = rng.choice(counter["readings"] or [[0, [], 0]])
    literal = rng.choice((1, -1)) * rng.randint(1, variables)
    match rng.randrange(8):
        case 0:
            reading[0] = rng.randint(0, len(counter["readings"]))
        case 1:
            reading[1].append(literal)
        case 2:
            reading[2] -= 1
        case 3:
            counter["readings"] = [each for each in counter["readings"] if each is not reading]
        case 4:
            counter["split"] = [literal]
        case 5:
            counter["parts"][0] = rng.randrange(len(step["literals"]) + len(step["counters"]))
        case 6:
            step["literals"][rng.randrange(len(step["literals"]))] = literal
        case _:
            step["bound"] = step["counters"][-1]["readings"][0][2] = step["bound"] - 1


@pytest.mark.skipif(not kernels.is_built(KERNEL), reason="it needs the kernel")
@pytest.mark.parametrize("encoding", COUNTING_ENCODINGS)
def test_a_changed_step_on_a_damaged_encoding_proves_nothing_false(encoding):
    rng, accepted = Random(0), 0
    whole = CardEnc.atmost(range(1, 8), 3, encoding=getattr(EncType, encoding))
    decoding = finish(decode(find_suspects(Formula(whole))), NEVER)
    *_, sound = json.loads(json.dumps(decoding.steps_for(np.ones(1, bool))))
    for _ in range(500):
        step, missing = deepcopy(sound), set(rng.choice(whole.clauses))
        formula = Formula(clause for clause in whole.clauses if set(clause) != missing)
        for counter in step["counters"]:
            counter["clauses"] = [each for each in counter["clauses"] if set(each) != missing]
        with suppress(*STEP_FAULTS):
            for _ in range(rng.randrange(3)):
                change_something(rng, step, whole.nv)
            RULES["counters"](Facts(formula), step)
            accepted += 1
            one_too_many = [-x for x in step["literals"]], 7 - step["bound"] - 1
            assert not has_model(formula, [], [one_too_many])
    assert accepted or encoding == "seqcounter"  # which has no clause to spare
