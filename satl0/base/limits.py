"""The largest values of the arguments that size an allocation or a loop.

Each is far above real use, so that a mistyped value is refused at once instead of filling the
memory. The refusal is an OptionError, for which a command exits with code 2. The limits on a file's
contents are in `satl0.formula.limits`, and those on stored students in `archive` and `npz`. The
command line reads this module for its help, so it must not import a numerical library.
"""

from collections.abc import Sized
from numbers import Integral
from typing import TypeGuard

from satl0.base.errors import OptionError

MAX_SEED = 2**128 - 1  # all the entropy that NumPy keeps of a seed
MAX_JOBS = 1024  # for --jobs and --cores; few machines have more cores
MAX_REPEAT = 10_000  # a median settles within tens of seeds
MAX_RUNS = 10_000_000  # a benchmark's whole plan is held in memory
MAX_MEMORY_MB = 100_000_000  # 100 TB, more than one machine has
MAX_COLOURS = 10_000_000  # one for each vertex of the largest graph

MAX_DEPTH = 20  # a million leaves, each of them a lesson to learn
MAX_SAMPLES = 1_000_000  # for each node; the paper's largest run has 90,000
MAX_SHARE = 10  # of the paper's samples, which keeps `reproduce` below MAX_SAMPLES
MAX_STEPS = 10_000  # of the paper's descent, whose step is below float32's precision after 400
MAX_DENSITY = 64  # ones in a half row of Table 1's A, which has that many places in Curriculum II
MAX_COLUMNS = 10_000  # for each block; choosing them takes quadratic time, and the paper has 51
# The numbers in a curriculum: about A's rows plus columns, for each node and for each sample on
# each level. So many take at least 4 GB.
MAX_TREE_ENTRIES = 1_000_000_000

MAX_GENERATED_VARIABLES = 100_000_000  # their numbers alone take 800 MB
MAX_WIDTH = 1_000_000  # literals in a clause (-k); each place is drawn in a Python loop
MAX_GENERATED_LITERALS = 400_000_000  # in one file, with closing zeros: about 10 GB in memory
MAX_FOLDER_LITERALS = 100_000_000_000  # in all files together: most of a terabyte
MAX_COUNT = 1_000_000  # files of one command: --count times the listed sizes and ratios
MAX_PUZZLE_SIZE = 2_000  # of queens and Langford pairs: 6 million options, held in memory
MAX_LATIN_SIZE = 200  # shuffling takes the cube of it in steps of a Python loop
MAX_BLOCKS = 1_000_000  # each is drawn in a Python loop
MAX_PATTERNS = 100_000  # a student needs several members to learn each one
MAX_FAMILY_PATTERNS = 10_000_000  # of all blocks together, each drawn in a Python loop
MAX_FAMILY_ENTRIES = 1_000_000_000  # variables times patterns: up to 1 GB


def require_at_most(what: str, size: float, most: int, remedy: str) -> None:
    """Refuse a size that follows from several arguments together."""
    if size > most:
        raise OptionError(f"that makes over {most:,} {what}; lower {remedy}")


def require_count(name: str, value: object, most: int, least: int = 1) -> None:
    """Refuse anything but a whole number from `least` to `most`."""
    if not is_whole(value) or not least <= int(value) <= most:
        raise OptionError(f"{name} must be a whole number from {least} to {most:,}")


def is_whole(value: object) -> TypeGuard[Integral]:
    """Python counts True as the number 1, but whoever passes it means something else."""
    return isinstance(value, Integral) and not isinstance(value, bool)


def require_truth_value(name: str, value: object) -> None:
    """Python would take the text "no", or a list, for True."""
    if isinstance(value, Sized):
        raise OptionError(f"{name} must be True or False, not {value!r}")
