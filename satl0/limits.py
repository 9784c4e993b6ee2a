"""The largest values of the arguments that size an allocation or a loop.

Each is far above real use, and turns a slip of the finger into a quick refusal. The limits on a
file's contents are in `satl0.formula.limits`. The command line reads this module for its help, so
it must not import a numerical library.
"""

from numbers import Integral

from satl0.errors import OptionError

MAX_SEED = 2**128 - 1  # all the entropy that NumPy keeps of a seed
MAX_JOBS = 1024  # each is a process, and few machines have more cores
MAX_REPEAT = 10_000  # a median settles within tens of seeds
MAX_RUNS = 10_000_000  # a benchmark's whole plan is held in memory
MAX_MEMORY_MB = 100_000_000  # 100 TB, more than one machine has

MAX_DEPTH = 20  # a million leaves, each of them a lesson to learn
MAX_SAMPLES = 1_000_000  # for each node; the paper's largest run has 90,000
MAX_COLUMNS = 10_000  # for each block; choosing them takes quadratic time, and the paper has 102
MAX_TREE_ENTRIES = 2_000_000_000  # numbers in a curriculum's samples: 8 GB at four bytes each

MAX_COUNT = 1_000_000  # files in one folder
MAX_BLOCKS = 1_000_000  # each is drawn in a Python loop
MAX_PATTERNS = 100_000  # a student needs several members to learn each one
MAX_FAMILY_PATTERNS = 10_000_000  # of all blocks together: a minute of drawing
MAX_FAMILY_ENTRIES = 1_000_000_000  # variables times patterns: up to 1 GB


def require_count(name: str, value: object, most: int, least: int = 1) -> None:
    """Refuse anything but a whole number from `least` to `most`."""
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise OptionError(f"{name} must be a whole number from {least} to {most:,}")
