"""Mangle DIMACS files at random. Each must end in a formula, or in an error with its line.

Usage: python scripts/fuzz_reader.py [ROUNDS [SEED]]
"""

import bz2
import gzip
import lzma
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import satl0

_WORDS = [
    *(b" ", b"\n", b"\r", b"\t", b"0", b" 0 ", b"-", b"+", b"c", b"c ", b"%", b"p cnf 3 3\n"),
    *(b"p 1in3 2 1\n", b"9" * 25, b"1e3", b"\xff", b"\0", b"\xc2\xa0", b"\xef\xbb\xbf", b"{}"),
]


def fuzz(rounds: int, seed: int) -> Counter[str]:
    rng, outcomes = random.Random(seed), Counter()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "fuzz.cnf"
        for _ in range(rounds):
            data = _mangle(_clean_file(rng), rng)
            if rng.random() < 0.1:
                data = _mangle(rng.choice([gzip, bz2, lzma]).compress(data), rng)
            path.write_bytes(data)
            try:
                formula = satl0.read(path, relaxed=rng.random() < 0.3)
                for rows in (formula.clauses, formula.exactly_one):
                    assert all(0 < abs(x) <= formula.variables for row in rows for x in row), data
                outcomes["formula"] += 1
            except satl0.InputError as error:
                assert re.fullmatch(r".*fuzz.cnf, line \d+: .+", str(error)), data
                outcomes["error"] += 1
    return outcomes


def _clean_file(rng: random.Random) -> bytes:
    lines = [
        b"".join(b"%d " % (rng.randint(1, 12) * rng.choice([-1, 1])) for _ in range(width)) + b"0\n"
        for width in rng.choices(range(5), k=rng.randint(0, 8))
    ]
    return b"c a comment\np cnf 12 %d\n" % len(lines) + b"".join(lines)


def _mangle(data: bytes, rng: random.Random) -> bytes:
    for _ in range(rng.randint(0, 3)):
        at = rng.randint(0, len(data))
        new = rng.choice([b"", rng.choice(_WORDS), rng.choice(_WORDS), rng.randbytes(1)])
        data = data[:at] + new + data[at + rng.choice([0, 0, 1, 3, 1000]) :]
    return data


if __name__ == "__main__":
    rounds, seed = [*map(int, sys.argv[1:]), *(200_000, 1)[len(sys.argv) - 1 :]]
    print(dict(fuzz(rounds, seed)))
